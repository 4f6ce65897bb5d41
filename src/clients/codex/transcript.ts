// Codex: a `session_meta` line, then the model's items and the client's events, each in a `payload`.
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { exited, joinedText, type Result, textOf } from "../activity.ts";
import { codexResult } from "./results.ts";
import { OpenCalls, type TimedActivity, type TranscriptReader } from "../transcript.ts";

/** The hook calls all of these `Bash`. */
const SHELL_TOOLS = new Set(["exec_command", "shell", "shell_command", "local_shell"]);

/** Older versions wrap the output and its exit code in JSON. Undefined while the command still runs. */
function resultOf(output: unknown): Result | undefined {
  const text = joinedText(output);
  const wrapped = text.startsWith('{"output"') && tryParseJson(text);
  if (isObject(wrapped) && isObject(wrapped.metadata)) {
    return exited(joinedText(wrapped.output), Number(wrapped.metadata.exit_code) || 0);
  }
  return /^Process running with session ID/m.test(text.slice(0, 200)) ? undefined : codexResult(text);
}

export function codexReader(fileId: string): TranscriptReader {
  const calls = new OpenCalls();
  let sessionId = fileId;
  let cwd: string | undefined;
  return {
    read({ type, payload, timestamp: at }) {
      if (!isObject(payload)) return undefined;
      if (type === "session_meta") sessionId = textOf(payload.id) ?? sessionId;
      if (type === "session_meta" || type === "turn_context") cwd = textOf(payload.cwd) ?? cwd;
      const base = { sessionId, cwd, at };
      const item = isObject(payload.item) ? payload.item : {};
      const prompt = (
        input: unknown,
      ): TimedActivity[] => [{ ...base, event: "user-prompt", input: joinedText(input) }];
      switch (payload.type === "item_completed" ? item.type : payload.type ?? type) {
        case "session_meta":
          return [{ ...base, event: "session-start" }];
        case "user_message":
          return prompt(payload.message);
        case "UserMessage":
          return prompt(item.content);
        case "task_complete":
          return [{ ...base, event: "turn-stop" }];
        case "function_call":
        case "custom_tool_call": {
          const name = textOf(payload.name) ?? "other";
          const input = payload.input ?? tryParseJson(String(payload.arguments));
          const tool = SHELL_TOOLS.has(name) ? "Bash" : name;
          return calls.start({
            ...base,
            event: "tool-start",
            tool,
            toolUseId: textOf(payload.call_id),
            input,
          });
        }
        // Unlike the output that the model sees, this also comes for a command that outlasts its call.
        case "CommandExecution":
          return calls.end(item.id, {
            ...exited(joinedText(item.aggregated_output), Number(item.exit_code) || 0),
            at,
          });
        case "function_call_output":
        case "custom_tool_call_output": {
          const result = resultOf(payload.output);
          return result ? calls.end(payload.call_id, { ...result, at }) : [];
        }
      }
    },
  };
}

// Codex: a `session_meta` line, then the model's items and the client's events, each in a `payload`.
import { tryParseJson } from "../../store/jsonl.ts";
import { isJsonTooDeep, TOO_DEEP } from "../../text/limits.ts";
import { asObject, isObject } from "../../text/strings.ts";
import { asText, exitResult, joinedText, type Result } from "../activity.ts";
import { OpenCalls, type TimedActivity, type TranscriptReader } from "../transcript.ts";
import { readItem } from "./items.ts";
import { codexResult } from "./results.ts";

/** The hook calls all of these `Bash`. */
const SHELL_TOOLS = new Set(["exec_command", "shell", "shell_command", "local_shell"]);

/** Newer models call every tool from a script. Hooks see the calls inside it, and so does this reader. */
const SCRIPT_TOOLS = new Set(["exec", "wait"]);

/** Older versions wrap the output and its exit code in JSON. Undefined while the command still runs. */
function parseResult(output: unknown): Result | undefined {
  const text = joinedText(output);
  const wrapped = text.startsWith('{"output"') && tryParseJson(text);
  if (isObject(wrapped) && isObject(wrapped.metadata)) {
    return exitResult(joinedText(wrapped.output), Number(wrapped.metadata.exit_code) || 0);
  }
  return /^Process running with session ID/m.test(text.slice(0, 200)) ? undefined : codexResult(text);
}

/** The IDE extension puts the open files first, and the prompt under this heading. */
const IDE_REQUEST = "## My request for Codex:";
const FORK_COPY_MS = 2000;

/** A subagent's prompts are its parent's. A fork begins with a copy of its parent's, stamped with its own start. */
function firstTypedTime({ source, forked_from_id: parent }: Record<string, unknown>, at: unknown): number {
  if ("subagent" in asObject(source)) return Infinity;
  return parent ? Date.parse(String(at)) + FORK_COPY_MS || 0 : 0;
}

export function codexReader(fileId: string): TranscriptReader {
  const calls = new OpenCalls();
  let sessionId = fileId;
  let cwd: string | undefined;
  /** The ids of the calls that the model made itself, whose items repeat them. */
  const direct = new Set<unknown>();
  let script = "";
  let typedFrom = 0;
  return {
    read({ type, payload, timestamp: at }) {
      if (!isObject(payload)) return undefined;
      if (type === "session_meta") {
        sessionId = asText(payload.id) ?? sessionId;
        typedFrom = Math.max(typedFrom, firstTypedTime(payload, at));
      }
      if (type === "session_meta" || type === "turn_context") cwd = asText(payload.cwd) ?? cwd;
      const base = { sessionId, cwd, at };
      const item = asObject(payload.item);
      const prompt = (content: unknown): TimedActivity[] => {
        const input = joinedText(content);
        const typed = Date.parse(String(at)) < typedFrom ? undefined : input.split(IDE_REQUEST).at(-1);
        return [{ ...base, event: "user-prompt", input, typed }];
      };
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
          const name = asText(payload.name) ?? "other";
          if (isJsonTooDeep(String(payload.arguments))) throw new RangeError(TOO_DEEP);
          const input = payload.input ?? tryParseJson(String(payload.arguments));
          if (SCRIPT_TOOLS.has(name)) {
            script = asText(input) ?? script;
            return [];
          }
          direct.add(payload.call_id);
          const tool = SHELL_TOOLS.has(name) ? "Bash" : name;
          const toolUseId = asText(payload.call_id);
          return calls.start({ ...base, event: "tool-start", tool, toolUseId, input });
        }
        // Unlike the output that the model sees, an item also comes for a command that outlasts its call.
        case "CommandExecution":
        case "FileChange":
        case "McpToolCall": {
          const { tool, input, result } = readItem(item, script);
          if (direct.has(item.id)) return tool === "Bash" ? calls.end(item.id, { ...result, at }) : [];
          // The person ran this one, with `!`.
          if (item.source === "user_shell") return [];
          const call = { ...base, tool, input, toolUseId: asText(item.id) };
          const started = new Date(Number(payload.started_at_ms)).toJSON() ?? at;
          return [{ ...call, event: "tool-start", at: started }, { ...call, ...result }];
        }
        case "function_call_output":
        case "custom_tool_call_output": {
          if (direct.has(payload.call_id)) {
            const result = parseResult(payload.output);
            return result ? calls.end(payload.call_id, { ...result, at }) : [];
          }
          // A patch that does not apply leaves no item, only the script's error.
          const output = /^Script error:\n(apply_patch .*)/m.exec(joinedText(payload.output))?.[1];
          const toolUseId = asText(payload.call_id);
          return output ? [{ ...base, event: "tool-failed", tool: "apply_patch", toolUseId, output }] : [];
        }
      }
    },
  };
}

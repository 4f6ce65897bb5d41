// Copilot CLI: one `events.jsonl` for each session, with the events of its subagents in between.
import { asList, asObject, isObject } from "../../text/strings.ts";
import { asText, DECLINED, exitResult, type Result } from "../activity.ts";
import { OpenCalls, type TranscriptReader } from "../transcript.ts";
import { copilotFailure, copilotResult } from "./results.ts";

/** As the hook calls them. */
const TOOL_NAMES = new Map([
  ["bash", "Bash"],
  ["powershell", "Bash"],
  ["view", "Read"],
  ["create", "Write"],
  ["edit", "Edit"],
  ["apply_patch", "Edit"],
  ["grep", "Grep"],
  ["glob", "Glob"],
  ["task", "Agent"],
]);

/** What hooks added is stored as part of the result. */
const HOOK_TEXT = /\n\nTool "[^"\n]*" \w+\. Additional guidance from [^]*/;
const REFUSED_WITH = /^The user rejected this tool call\. User feedback: ([^]*)/;

function readResult(data: Record<string, unknown>): Result & { typed?: string } {
  if (data.success === false) {
    const { message, code } = asObject(data.error);
    const error = (asText(message) ?? "").replace(HOOK_TEXT, "");
    const failure = copilotFailure(error);
    const isDeclined = failure.declined || (!failure.blocked && (code === "denied" || code === "rejected"));
    return isDeclined ? { ...DECLINED, typed: REFUSED_WITH.exec(error)?.[1] } : failure;
  }
  const result = copilotResult((asText(asObject(data.result).content) ?? "").replace(HOOK_TEXT, ""));
  const { exitCode } = asObject(data.shellExecution);
  return typeof exitCode === "number" ? exitResult(result.output ?? "", exitCode) : result;
}

export function copilotReader(fileId: string): TranscriptReader {
  const calls = new OpenCalls();
  let sessionId = fileId;
  let cwd: string | undefined;
  return {
    read({ type, data, agentId, timestamp: at }) {
      if (!isObject(data)) return undefined;
      if (type === "session.start") sessionId = asText(data.sessionId) ?? sessionId;
      if (String(type).startsWith("session.")) cwd = asText(asObject(data.context).cwd ?? data.cwd) ?? cwd;
      const base = { sessionId, cwd, at };
      switch (type) {
        case "session.start":
        case "session.resume":
          return [{ ...base, event: "session-start" }];
        case "session.shutdown":
          return [{ ...base, event: "session-end" }];
        case "user.message": {
          // A message that a skill, an agent or the client wrote names its source.
          const typed = data.source === undefined || data.source === "user"
            ? asText(data.content)
            : undefined;
          return agentId ? [] : [{ ...base, event: "user-prompt", input: asText(data.content), typed }];
        }
        case "assistant.message": {
          const goesOn = asList(data.toolRequests).length > 0;
          return goesOn || agentId || data.parentToolCallId ? [] : [{ ...base, event: "turn-stop" }];
        }
        case "tool.execution_start": {
          const name = asText(data.toolName) ?? "other";
          const call = { tool: TOOL_NAMES.get(name) ?? name, toolUseId: asText(data.toolCallId) };
          return calls.start({ ...base, ...call, event: "tool-start", input: data.arguments });
        }
        case "tool.execution_complete":
          return calls.end(data.toolCallId, { ...readResult(data), at });
      }
    },
  };
}

import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { exitResult, joinedText, type Result } from "../activity.ts";
import type { HookCodec } from "../client.ts";

/** A result comes as JSON within a string. */
function cursorResult(text: unknown): Result {
  const result = typeof text === "string" ? tryParseJson(text) : text;
  if (!isObject(result)) return exitResult(joinedText(text), undefined);
  const output = joinedText([result.output ?? result.stdout, result.stderr].filter(Boolean));
  return exitResult(output, typeof result.exitCode === "number" ? result.exitCode : undefined);
}

export const cursorHooks: HookCodec = {
  projectVariable: "CURSOR_PROJECT_DIR",
  runsHooksOf: "claude",
  contextKey: "additional_context",
  events: {
    sessionStart: "session-start",
    sessionEnd: "session-end",
    beforeSubmitPrompt: "user-prompt",
    preToolUse: "tool-start",
    postToolUse: "tool-complete",
    postToolUseFailure: "tool-failed",
    stop: "turn-stop",
  },
  normalize: (payload) => ({
    ...payload,
    session_id: payload.conversation_id ?? payload.session_id,
    turn_id: payload.generation_id,
    cwd: payload.cwd || undefined,
    error: payload.error_message,
    is_interrupt: payload.is_interrupt || payload.failure_type === "permission_denied",
  }),
  readResult: (_, { tool_output }) => cursorResult(tool_output),
  readFailure: (output) => ({ event: "tool-failed", output }),
  guard: {
    deny: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
    remind: (text, event) => event === "tool-start" ? undefined : { additional_context: text },
  },
};

import type { HookCodec } from "../client.ts";
import { copilotFailure, copilotHookResult } from "./results.ts";

export const copilotHooks: HookCodec = {
  projectVariable: "COPILOT_PROJECT_DIR",
  runsHooksOf: "claude",
  contextKey: "additionalContext",
  // A subagent has a session of its own. Its task and its end are no turn of the person's.
  normalize: (payload) =>
    !payload.parent_agent_id
      ? payload
      : payload.tool_name
      ? { ...payload, session_id: payload.parent_agent_id }
      : undefined,
  readResult: (response, { tool_result }) => copilotHookResult(tool_result ?? response),
  readFailure: copilotFailure,
  guard: {
    deny: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
    remind: (text) => ({ additionalContext: text }),
  },
};

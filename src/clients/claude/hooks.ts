import type { HookCodec } from "../client.ts";
import { copilotHookResult } from "../copilot/results.ts";
import { claudeGuard } from "./guard.ts";
import { claudeFailure, claudeSuccess } from "./results.ts";

export const claudeHooks: HookCodec = {
  projectVariable: "CLAUDE_PROJECT_DIR",
  // Only while the hook is synchronous: an asynchronous hook's message goes to the model.
  noticeField: "systemMessage",
  // Copilot CLI runs these hooks too. Its failures must not pass for successes, even where no variable names it.
  readResult: (response, { tool_result }) =>
    tool_result ? copilotHookResult(tool_result) : claudeSuccess(response),
  readFailure: claudeFailure,
  guard: claudeGuard,
};

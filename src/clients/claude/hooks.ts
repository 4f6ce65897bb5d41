import type { EventName } from "../activity.ts";
import type { GuardAnswers, HookCodec } from "../client.ts";
import { copilotHookResult } from "../copilot/results.ts";
import { claudeFailure, claudeSuccess } from "./results.ts";

const EVENT_NAMES: Partial<Record<EventName, string>> = {
  "tool-start": "PreToolUse",
  "tool-complete": "PostToolUse",
  "tool-failed": "PostToolUseFailure",
};

export const claudeGuard: GuardAnswers = {
  runsPerFilter: true,
  deny: (reason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  }),
  remind: (text, event) => ({
    hookSpecificOutput: { hookEventName: EVENT_NAMES[event], additionalContext: text },
  }),
};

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

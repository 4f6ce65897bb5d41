import type { EventName } from "../activity.ts";
import type { GuardAnswers } from "../client.ts";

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

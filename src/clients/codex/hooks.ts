import type { HookCodec } from "../client.ts";
import { joinedText } from "../activity.ts";
import { claudeGuard } from "../claude/hooks.ts";
import { codexResult } from "./results.ts";

export const codexHooks: HookCodec = {
  noticeField: "systemMessage",
  forkMark: '"forked_from_id":"',
  readResult: (response) => codexResult(joinedText(response)),
  guard: {
    deny: claudeGuard.deny,
    // It has no event for a failure.
    remind: (text, event) => claudeGuard.remind(text, event === "tool-failed" ? "tool-complete" : event),
  },
};

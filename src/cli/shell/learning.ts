import { clientName } from "../../agent/loop/tool.ts";
import type { Learning } from "../../agent/run/ports.ts";
import type { HookEvent } from "../../knowledge/hooks.ts";
import { findPublished, unpublished } from "../../knowledge/published_lessons.ts";
import type { EventName } from "../../learn/capture/event.ts";
import { observe } from "../../learn/capture/observe.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { renderDelivery } from "../../learn/delivery/text.ts";
import { guardActivity } from "../../learn/guard/check.ts";
import type { Host } from "../../store/host.ts";

const OBSERVED: Partial<Record<HookEvent, EventName>> = {
  SessionStart: "session-start",
  UserPromptSubmit: "user-prompt",
  PreToolUse: "tool-start",
  PostToolUse: "tool-complete",
  PostToolUseFailure: "tool-failed",
  Stop: "turn-stop",
  SessionEnd: "session-end",
};

/** Accepted lessons are delivered, and guard, whether or not the session is observed. */
export function connectLearning(host: Host, observing: boolean): Learning {
  return {
    lessons: (instructions) =>
      renderDelivery(unpublished(acceptedLessons(host, undefined, true), findPublished(instructions))).text,
    async guard(sessionId, { event: hookEvent, input, output, exitCode }, agentId) {
      // To the guard, a compaction starts the session anew.
      const event = hookEvent === "PreCompact" ? "session-start" : input && OBSERVED[hookEvent];
      if (!event) return undefined;
      return await guardActivity(host, { event, sessionId, agentId, input, output, exitCode });
    },
    async observe(sessionId, { event: hookEvent, tool, toolUseId, input, prompt, output, exitCode }) {
      const event = OBSERVED[hookEvent];
      if (!observing || !event) return;
      // The answer to a question is the person's own words, like a prompt.
      if (tool === "ask_user") output = undefined;
      const call = { tool: tool && clientName(tool), toolUseId, input: input ?? prompt, output, exitCode };
      await observe(host, { event, sessionId, cwd: host.roots.project, ...call });
    },
  };
}

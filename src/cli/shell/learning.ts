import { clientName } from "../../agent/loop/tool.ts";
import type { Learning } from "../../agent/run/ports.ts";
import { integrationSources } from "../../app/integration_sources.ts";
import type { HookEvent } from "../../knowledge/hooks.ts";
import type { EventName } from "../../learn/capture/event.ts";
import { observe } from "../../learn/capture/observe.ts";
import type { Host } from "../../store/host.ts";
import { SCOPES } from "../../store/roots.ts";

const OBSERVED: Partial<Record<HookEvent, EventName>> = {
  SessionStart: "session-start",
  UserPromptSubmit: "user-prompt",
  PreToolUse: "tool-start",
  PostToolUse: "tool-complete",
  PostToolUseFailure: "tool-failed",
  Stop: "turn-stop",
  SessionEnd: "session-end",
};

/** Accepted lessons are delivered whether or not the session is observed. */
export function connectLearning(host: Host, observing: boolean): Learning {
  return {
    lessons: (instructions) => integrationSources(host).lessons(SCOPES, instructions),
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

import type { ProbeContext } from "../../probe/context.ts";
import type { Runtime } from "../../probe/runtime.ts";
import { claudeRuntime } from "../../probe/runtimes/claude.ts";
import { replayRuntime } from "../../probe/runtimes/replay.ts";

/** Refuses if the runtime could not run a turn. */
export async function openRuntime(probe: ProbeContext): Promise<Runtime> {
  switch (probe.settings.runtime) {
    case "claude":
      return claudeRuntime(probe);
    case "builtin":
      // On demand, to keep the agent's code out of the memory of a service that does not use it.
      return (await import("./builtin.ts")).builtinRuntime(probe);
    case "replay":
      return replayRuntime(probe);
  }
}

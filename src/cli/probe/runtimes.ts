import { RunbookLibrary } from "../../probe/runbooks/library.ts";
import type { Runtime } from "../../probe/runtime.ts";
import type { Settings } from "../../probe/settings.ts";
import type { ProbeContext } from "../../probe/context.ts";

/** Each loads only when it is chosen, and refuses at start-up if it could not run a turn. */
export const RUNTIME_LOADERS: Record<Settings["runtime"], (probe: ProbeContext) => Promise<Runtime>> = {
  claude: async (probe) =>
    (await import("../../probe/runtimes/claude.ts")).claudeRuntime(probe, new RunbookLibrary(probe)),
  builtin: async (probe) => (await import("./builtin.ts")).builtinRuntime(probe),
  replay: async (probe) => (await import("../../probe/runtimes/replay.ts")).replayRuntime(probe),
};

import { Library } from "../../probe/runbooks/library.ts";
import type { Runtime } from "../../probe/runtime.ts";
import type { Settings } from "../../probe/settings.ts";
import type { Site } from "../../probe/site.ts";

/** Each loads only when it is chosen, and refuses at start-up if it could not run a turn. */
export const RUNTIME_LOADERS: Record<Settings["runtime"], (site: Site) => Promise<Runtime>> = {
  claude: async (site) =>
    (await import("../../probe/runtimes/claude.ts")).claudeRuntime(site, new Library(site)),
  builtin: async (site) => (await import("./builtin.ts")).builtinRuntime(site),
  replay: async (site) => (await import("../../probe/runtimes/replay.ts")).replayRuntime(site),
};

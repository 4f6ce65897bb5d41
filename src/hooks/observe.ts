// `learn observe --hook`. It runs on every tool call, so it takes no worker: it opens its files, gives up
// every permission, and only then reads what the client sends.
import { recordActivity } from "../learn/capture/observe.ts";
import { captureFolders } from "../store/layout.ts";
import { isSwitchedOff, OFF_SWITCH } from "../learn/capture/settings.ts";
import { grantMounts } from "../sandbox/resolve.ts";
import { identifyProject } from "../store/identity.ts";
import { revokeAll } from "../store/runtime.ts";
import { System } from "../store/system.ts";
import { givesWay } from "./precedence.ts";
import { hookCaller, locateProject } from "./project.ts";
import { readActivity } from "./observe_input.ts";

export async function runHook(args: readonly string[]): Promise<void> {
  const env = { [OFF_SWITCH]: Deno.env.get(OFF_SWITCH) };
  if (isSwitchedOff({ env })) return;
  const client = hookCaller(args);
  const { roots, alias } = locateProject(client);
  if (!roots.initialised || givesWay("observe", args, roots)) {
    revokeAll();
    // Taken all the same, so that the client's write does not fail.
    return void await readActivity(client).catch(() => {});
  }
  const system = new System(grantMounts({ write: captureFolders(roots) }, roots));
  await recordActivity({ roots, system, env, project: identifyProject(roots), now: () => new Date() }, () => {
    revokeAll();
    return readActivity(client);
  }, alias);
}

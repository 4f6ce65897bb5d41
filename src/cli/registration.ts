// The launcher's step before the first command in a project: give it a folder in the user's store.
import { resolveGrant } from "../sandbox/resolve.ts";
import { type Job, REGISTER_STEP, runInWorker } from "../sandbox/spawn.ts";
import type { Env } from "../store/host.ts";
import { projectsDir } from "../store/layout.ts";

/** Runs under a grant of its own, and writes nothing in the project. */
export async function registerFirst(next: Job, env: Env): Promise<void> {
  // For `init`, the project is about to be there.
  const roots = { ...next.machine.roots, initialised: true };
  const grant = { read: [roots.meta, roots.data], write: [projectsDir(roots)] };
  const { mounts, permissions } = resolveGrant(grant, roots, env);
  const machine = { ...next.machine, roots, env: {}, programs: {} };
  // The launcher keeps its grants, since it has the command itself still to start.
  await runInWorker(
    { ...next, command: REGISTER_STEP, input: {}, machine, mounts },
    permissions,
    () => {},
  );
}

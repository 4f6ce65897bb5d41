import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/registry.ts";
import type { Host } from "../store/host.ts";
import { signPath } from "./access.ts";
import { inspectSurfaces, type SurfaceEntry, type SurfaceState, toSurfaceEntry } from "./inspect.ts";
import { InstallPlan } from "./plan.ts";
import type { Selection } from "./selection.ts";
import { inspectUserSurfaces, planForUser } from "./user_scope.ts";

/** Needs `readAccess` or `writeAccess`. */
export function installedSurfaces(
  host: Host,
  selection?: Selection,
): (SurfaceEntry & Pick<SurfaceState, "state">)[] {
  // Looking renders nothing, so it needs no lessons.
  const plan = new InstallPlan(host, { lessons: () => "" });
  const user = planForUser(host);
  const entry = ({ host }: InstallPlan) => ({ target, state }: SurfaceState) => ({
    ...toSurfaceEntry(host, target),
    state,
  });
  return [
    ...inspectSurfaces(plan, selection).map(entry(plan)),
    ...inspectUserSurfaces(user, selection).map(entry(user)),
  ];
}

/** The clients that this machine has. Needs the `find` of `readAccess`. */
export function detectClients({ roots, found = [] }: Host): Client[] {
  return CLIENTS.filter(({ signs }) => signs.some((sign) => found.includes(signPath(roots, sign))));
}

import type { Client } from "../clients/client.ts";
import { expandHome } from "../clients/files.ts";
import { CLIENTS } from "../clients/registry.ts";
import type { Host } from "../store/host.ts";
import { inspectSurfaces, type SurfaceEntry, type SurfaceState, toSurfaceEntry } from "./inspect.ts";
import { InstallPlan, NO_SOURCES } from "./plan.ts";
import type { Selection } from "./selection.ts";
import { inspectUserSurfaces, planForUser } from "./user_scope.ts";

/** Needs `readAccess` or `writeAccess`. */
export function installedSurfaces(
  host: Host,
  selection?: Selection,
): (SurfaceEntry & Pick<SurfaceState, "state">)[] {
  const plan = new InstallPlan(host, NO_SOURCES);
  const user = planForUser(host);
  const toEntries = ({ host }: InstallPlan, found: SurfaceState[]) =>
    found.map(({ target, state }) => ({ ...toSurfaceEntry(host, target), state }));
  return [
    ...toEntries(plan, inspectSurfaces(plan, selection)),
    ...toEntries(user, inspectUserSurfaces(user, selection)),
  ];
}

/** The clients that this machine has. Needs the `find` of `readAccess`. */
export function detectClients({ roots, found = [] }: Host): Client[] {
  return CLIENTS.filter(({ signs }) => signs.some((sign) => found.includes(expandHome(roots, sign))));
}

import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/registry.ts";
import type { Host } from "../store/host.ts";
import { signOf } from "./access.ts";
import { type Selection } from "./selection.ts";
import { entryOf, type Sighting, sightings, type SurfaceEntry } from "./sightings.ts";
import { readStored } from "./stored.ts";
import { Work } from "./work.ts";

/** Needs `readAccess` or `writeAccess`. */
export function installedSurfaces(
  host: Host,
  selection?: Selection,
): (SurfaceEntry & Pick<Sighting, "state">)[] {
  // Looking renders nothing, so it needs no lessons.
  const work = new Work(host, { lessons: () => "" }, readStored(host));
  return sightings(work, selection).map(({ target, state }) => ({ ...entryOf(host, target), state }));
}

/** The clients that this machine has. Needs the `find` of `readAccess`. */
export function detectClients({ roots, found = [] }: Host): Client[] {
  return CLIENTS.filter(({ signs }) => signs.some((sign) => found.includes(signOf(roots, sign))));
}

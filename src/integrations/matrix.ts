// What each client can take of a bundle.
import type { Surface } from "../clients/client.ts";
import { findClient, findClientId } from "../clients/registry.ts";
import { oneLine } from "../text/strings.ts";

const SURFACE_FOR_KIND: Readonly<Record<string, Surface>> = {
  "skill": "skills",
  "rule": "rules-export",
  "agent": "agents",
  "learned-pattern": "lessons",
  "memory-entry": "mcp",
};

/** Where a bundle's `targetHarnesses` promise more than keryx can deliver of its kinds of entry. */
export function clientWarnings(targets: readonly string[], kinds: readonly string[]): string[] {
  const present = [...new Set(kinds)];
  return [...new Set(targets)].flatMap((target) => {
    const [client, id] = [findClient(target), findClientId(target)];
    if (id === "keryx-shell") return [];
    if (!client) {
      const cause = id ? "keryx has no integration for it" : "not a client that keryx knows";
      return [`${oneLine(target, 40)}: ${cause}`];
    }
    return present.flatMap((kind) => {
      const surface = SURFACE_FOR_KIND[kind];
      const place = surface && client.places[surface];
      if (!place) return [`${client.id}: ${kind} entries do not reach it`];
      return place.unconfirmed
        ? [`${client.id}: ${surface} is experimental; unconfirmed: ${place.unconfirmed}`]
        : [];
    });
  });
}

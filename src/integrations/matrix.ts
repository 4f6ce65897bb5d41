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
    const client = findClient(target);
    if (findClientId(target) === "keryx-shell") return [];
    if (!client) {
      return [
        `${oneLine(target, 40)}: ${
          findClientId(target) ? "keryx has no integration for it" : "not a client that keryx knows"
        }`,
      ];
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

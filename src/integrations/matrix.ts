// What each harness can take of a bundle. Light: it reads only the table.
import { harnessId } from "../knowledge/harness_ids.ts";
import { oneLine } from "../text/strings.ts";
import type { Surface } from "./harness.ts";
import { harnessNamed } from "./harnesses.ts";

const SURFACE_FOR_KIND: Readonly<Record<string, Surface>> = {
  "skill": "skills",
  "rule": "rules-export",
  "agent": "agents",
  "learned-pattern": "lessons",
  "memory-entry": "mcp",
};

/** Where a bundle's `targetHarnesses` promise more than keryx can deliver of its kinds of entry. */
export function harnessWarnings(targets: readonly string[], kinds: readonly string[]): string[] {
  const present = [...new Set(kinds)];
  return [...new Set(targets)].flatMap((target) => {
    const harness = harnessNamed(target);
    if (harnessId(target) === "keryx-shell") return [];
    if (!harness) {
      return [
        `${oneLine(target, 40)}: ${
          harnessId(target) ? "keryx has no integration for it" : "not a harness that keryx knows"
        }`,
      ];
    }
    return present.flatMap((kind) => {
      const surface = SURFACE_FOR_KIND[kind];
      const place = surface && harness.places[surface];
      if (!place) return [`${harness.id}: ${kind} entries do not reach it`];
      return place.unconfirmed
        ? [`${harness.id}: ${surface} is experimental; unconfirmed: ${place.unconfirmed}`]
        : [];
    });
  });
}

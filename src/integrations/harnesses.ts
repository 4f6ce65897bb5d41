import { UsageError } from "../refusal.ts";
import { type Harness, type Place, type Surface, SURFACES } from "./harness.ts";
import { claude } from "./harnesses/claude.ts";
import { codex } from "./harnesses/codex.ts";
import { copilot } from "./harnesses/copilot.ts";
import { cursor } from "./harnesses/cursor.ts";
import { gemini } from "./harnesses/gemini.ts";
import { kiro } from "./harnesses/kiro.ts";
import { windsurf } from "./harnesses/windsurf.ts";

export const HARNESSES: readonly Harness[] = [claude, codex, gemini, copilot, cursor, kiro, windsurf];

/** What `install` takes when no surface is named. The others are opt-in. */
export const DEFAULT_SURFACES: readonly Surface[] = ["skills", "mcp"];

/** One surface of one harness. */
export interface Slot<P extends Place = Place> {
  harness: Harness;
  surface: Surface;
  place: P;
}

/** Ids as a person types them. An empty or missing list means all. */
export interface Selection {
  runtimes?: readonly string[];
  surfaces?: readonly string[];
}

export function harnessNamed(name: string): Harness | undefined {
  return HARNESSES.find(({ id, aliases }) => [id, ...aliases].includes(name.trim().toLowerCase()));
}

function surfaceNamed(name: string): Surface | undefined {
  const wanted = name.trim().toLowerCase();
  return wanted === "learning-observer" ? "observe" : SURFACES.find((surface) => surface === wanted);
}

/** Whether the list names its members, rather than being empty or saying `all`. */
export function isNamed(names: readonly string[] = []): boolean {
  return names.length > 0 && !names.includes("all");
}

function pick<T>(
  all: readonly T[],
  names: readonly string[] = [],
  find: (name: string) => T | undefined,
  unknown: (name: string) => Error,
): T[] {
  const named: T[] = names.filter((name) => name !== "all").map((name) => {
    const found = find(name);
    if (found === undefined) throw unknown(name);
    return found;
  });
  return all.filter((item) => !isNamed(names) || named.includes(item));
}

export function selectedHarnesses(names?: readonly string[]): Harness[] {
  const hint = `Choose from ${HARNESSES.map(({ id }) => id).join(", ")} or all.`;
  return pick(
    HARNESSES,
    names,
    harnessNamed,
    (name) => new UsageError(`keryx has no integration for "${name}"`, hint),
  );
}

export function selectedSurfaces(names?: readonly string[]): Surface[] {
  const hint = `Choose from ${SURFACES.join(", ")} or all.`;
  return pick(SURFACES, names, surfaceNamed, (name) => new UsageError(`There is no surface "${name}"`, hint));
}

/** The selected surfaces that the selected harnesses have, in the table's order. */
export function slotsOf({ runtimes, surfaces }: Selection = {}): Slot[] {
  const wanted = selectedSurfaces(surfaces);
  return selectedHarnesses(runtimes).flatMap((harness) =>
    wanted.flatMap((surface) => {
      const place = harness.places[surface];
      return place ? [{ harness, surface, place }] : [];
    })
  );
}

export function confidenceOf(place: Place): "verified" | "experimental" {
  return place.unconfirmed ? "experimental" : "verified";
}

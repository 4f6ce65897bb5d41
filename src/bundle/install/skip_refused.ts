// `--skip-refused`: leaves out each skill, agent or rule that a refusal names. Pure.
import type { Refusal } from "../../refusal.ts";
import { unitKey, unitKeys } from "../format/paths.ts";
import type { IncomingBundle } from "./admit.ts";

/** Whether every refusal is about one skill, agent or rule, so that the others could do without it. */
export function areSkippable({ items, refused = [] }: IncomingBundle, refusals: readonly Refusal[]): boolean {
  const units = unitKeys([...items, ...refused]);
  return refusals.length > 0 &&
    refusals.every(({ reason, path }) => reason !== "unknown-force-path" && path && units.has(unitKey(path)));
}

/** A skill goes whole, whichever of its files was refused. */
export function withoutRefused(incoming: IncomingBundle, refusals: readonly Refusal[]): IncomingBundle {
  const refused = [...new Set([...incoming.refused ?? [], ...refusals])];
  const units = unitKeys(refused);
  return { ...incoming, refused, items: incoming.items.filter(({ path }) => !units.has(unitKey(path))) };
}

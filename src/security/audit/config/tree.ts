// Clients lay their settings out differently, so the checks go by key names at any depth.
import { isObject } from "../../../text/strings.ts";
import type { Hit } from "../finding.ts";

export interface Node {
  /** The keys that lead to it. A list adds none. */
  keys: readonly string[];
  value: unknown;
}

/** A hit that does not know its line yet. `find` lists texts to look for in the file, the best first. */
export type UnlocatedHit = Omit<Hit, "line"> & { find: readonly string[] };

const MAX_DEPTH = 64;

/** Every value in a parsed file, parents first. Throws a `RangeError` below `MAX_DEPTH`. */
export function* walkNodes(value: unknown, keys: readonly string[] = [], depth = 0): Generator<Node> {
  if (depth > MAX_DEPTH) throw new RangeError(`nested more than ${MAX_DEPTH} levels deep`);
  yield { keys, value };
  if (Array.isArray(value)) {
    for (const item of value) yield* walkNodes(item, keys, depth + 1);
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) yield* walkNodes(item, [...keys, key], depth + 1);
  }
}

export function collectStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

import type { MemoryEntry } from "../../knowledge/memory/scan.ts";
import { matchId } from "../../store/ids.ts";
import { Refusal } from "../../refusal.ts";

/** Finds an entry by its id or its file's name, or a unique start of either. The first of equal ids wins. */
export function findEntry<T extends { entry: MemoryEntry }>(
  items: readonly T[],
  given: string,
  hint: string,
): T {
  const wanted = given.replace(/^.*memory\//, "").replace(/\.md$/i, "");
  const ids = items.map(({ entry }) => entry.id);
  const entryName = (id: string) => id.slice(id.indexOf("/") + 1);
  const name = wanted.includes("/") ? undefined : matchId(wanted, ids.map(entryName));
  const sameName = [...new Set(ids.filter((id) => entryName(id) === name))];
  if (sameName.length > 1) {
    throw new Refusal("ambiguous-id", `${given} could be ${sameName.join(" or ")}`, "Give the folder too.");
  }
  const id = sameName[0] ?? matchId(wanted, ids);
  const found = items.find(({ entry }) => entry.id === id);
  if (found) return found;
  throw new Refusal("memory-entry-not-found", `There is no such entry: ${given}`, hint);
}

// Which entries an agent may be told.
import type { ClientId } from "../../clients/registry.ts";
import type { Store } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { editChecker } from "./decisions.ts";
import { type MemoryEntry, type MemoryScan, scanMemory } from "./scan.ts";
import { CURRENT_STATUSES } from "./types.ts";

/** Tells whether an entry of this scope is accepted, and neither withdrawn nor waiting for review. */
export function currentChecker(store: Store, scope: Scope): (entry: MemoryEntry) => boolean {
  const isEdited = editChecker(store, scope);
  return (entry) => CURRENT_STATUSES.includes(entry.status) && !isEdited(entry);
}

/** A reader with no identity sees only what is meant for everyone. */
export function isMeantFor({ targetHarnesses }: MemoryEntry, client: ClientId | undefined): boolean {
  return targetHarnesses === null || (client !== undefined && targetHarnesses.includes(client));
}

/** The current entries of a scope, for whichever client. */
export function currentMemory(host: Store, scope: Scope): MemoryScan {
  const { entries, problems } = scanMemory(host, scope);
  return { entries: entries.filter(currentChecker(host, scope)), problems };
}

/** The current entries of a scope that this client may read. */
export function recallMemory(host: Store, scope: Scope, client?: ClientId): MemoryScan {
  const { entries, problems } = currentMemory(host, scope);
  return { entries: entries.filter((entry) => isMeantFor(entry, client)), problems };
}

// Which entries an agent may be told.
import type { ClientId } from "../../clients/registry.ts";
import type { Store } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { acceptedDigests } from "./decisions.ts";
import { entryDigest, type MemoryEntry, type MemoryScan, scanMemory } from "./scan.ts";
import { CURRENT_STATUSES } from "./types.ts";

export type AcceptedDigests = ReadonlyMap<string, ReadonlySet<unknown>>;

/** Text that changed after a person accepted it is not the accepted text. */
export function editedSinceAccepted(entry: MemoryEntry, accepted: AcceptedDigests): boolean {
  return accepted.get(entry.id)?.has(entryDigest(entry.source)) === false;
}

/** Accepted, and neither withdrawn nor waiting for review. */
export function isCurrent(entry: MemoryEntry, accepted: AcceptedDigests): boolean {
  return CURRENT_STATUSES.includes(entry.status) && !editedSinceAccepted(entry, accepted);
}

/** A reader with no identity sees only what is meant for everyone. */
export function isMeantFor({ targetHarnesses }: MemoryEntry, client: ClientId | undefined): boolean {
  return targetHarnesses === null || (client !== undefined && targetHarnesses.includes(client));
}

/** The current entries of a scope, for whichever client. */
export function currentMemory(host: Store, scope: Scope): MemoryScan {
  const { entries, problems } = scanMemory(host, scope);
  const accepted = acceptedDigests(host, scope);
  return { entries: entries.filter((entry) => isCurrent(entry, accepted)), problems };
}

/** The current entries of a scope that this client may read. */
export function recallMemory(host: Store, scope: Scope, client?: ClientId): MemoryScan {
  const { entries, problems } = currentMemory(host, scope);
  return { entries: entries.filter((entry) => isMeantFor(entry, client)), problems };
}

import { appendDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { memoryDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { readTrusted, recordTrusted } from "../../store/trust.ts";
import { entryDigest, type MemoryEntry } from "./scan.ts";

/** An accept's name in the user's store. */
const acceptName = (id: string, digest: string | undefined) => `${digest} ${id}`;

export function logDecision(
  host: Host,
  action: "accept" | "reject" | "undo",
  scope: Scope,
  id: string,
  source: string,
): void {
  const digest = entryDigest(source);
  appendDecision(host, memoryDecisionsPath(host.roots, scope), { action, id, scope, digest }, PRIVATE);
  if (scope === "project" && action !== "reject") {
    recordTrusted(host, "memory", { [acceptName(id, digest)]: action === "accept" ? "" : null });
  }
}

/** The names of the accepts in a scope's log that were not undone. */
export function loggedAccepts({ system, roots }: Store, scope: Scope): string[] {
  const accepts = new Set<string>();
  for (const { action, id, digest } of readDecisions(system, memoryDecisionsPath(roots, scope))) {
    if (action === "accept") accepts.add(acceptName(id, digest));
    else if (action === "undo") accepts.delete(acceptName(id, digest));
  }
  return [...accepts];
}

/**
 * Tells whether an entry went through review and no longer has a text that a person accepted. The user's own
 * decisions win. A shipped log speaks only of other entries, which it can hold back and not let through.
 */
export function editChecker(store: Store, scope: Scope): (entry: MemoryEntry) => boolean {
  const own = scope === "project" && store.roots.initialised ? readTrusted(store, "memory").keys() : [];
  const byId = (names: Iterable<string>) => Map.groupBy(names, (name) => name.slice(name.indexOf(" ") + 1));
  const accepts = new Map([...byId(loggedAccepts(store, scope)), ...byId(own)]);
  return ({ id, source }) => accepts.get(id)?.includes(acceptName(id, entryDigest(source))) === false;
}

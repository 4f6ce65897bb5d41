import { appendDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { memoryDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { entryDigest } from "./scan.ts";
import { readTrusted, recordTrusted } from "../../store/trust.ts";

export function logDecision(
  host: Host,
  action: "accept" | "reject" | "undo",
  scope: Scope,
  id: string,
  source: string,
): void {
  const decision = { action, id, scope, digest: entryDigest(source) };
  appendDecision(host, memoryDecisionsPath(host.roots, scope), decision, PRIVATE);
  if (scope === "project" && action !== "reject") {
    recordTrusted(host, "memory", { [`${decision.digest} ${id}`]: action === "accept" ? "" : null });
  }
}

/** The accepts in a scope's log that were not undone, named as in the user's store. */
export function loggedAccepts({ system, roots }: Store, scope: Scope): string[] {
  const accepts = new Set<string>();
  for (const { action, id, digest } of readDecisions(system, memoryDecisionsPath(roots, scope))) {
    if (action === "accept") accepts.add(`${digest} ${id}`);
    else if (action === "undo") accepts.delete(`${digest} ${id}`);
  }
  return [...accepts];
}

function groupById(accepts: Iterable<string>): Map<string, Set<unknown>> {
  const digests = new Map<string, Set<unknown>>();
  for (const accept of accepts) {
    const id = accept.slice(accept.indexOf(" ") + 1);
    digests.set(id, (digests.get(id) ?? new Set()).add(accept.slice(0, accept.indexOf(" "))));
  }
  return digests;
}

/**
 * For each entry that went through review, the digests of the texts that a person accepted. The user's own
 * decisions win. A shipped log speaks only of other entries, which it can hold back and not let through.
 */
export function acceptedDigests(store: Store, scope: Scope): Map<string, Set<unknown>> {
  const own = scope === "project" && store.roots.initialised ? readTrusted(store, "memory").keys() : [];
  return new Map([...groupById(loggedAccepts(store, scope)), ...groupById(own)]);
}

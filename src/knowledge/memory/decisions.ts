import { appendDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { memoryDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { entryDigest } from "./scan.ts";

export function logDecision(
  host: Host,
  action: "accept" | "reject",
  scope: Scope,
  id: string,
  source: string,
): void {
  const decision = { action, id, scope, digest: entryDigest(source) };
  appendDecision(host, memoryDecisionsPath(host.roots, scope), decision, PRIVATE);
}

/** For each entry that went through review, the digests of the texts that a person accepted. */
export function acceptedDigests(host: Store, scope: Scope): Map<string, Set<unknown>> {
  const digests = new Map<string, Set<unknown>>();
  for (const { action, id, digest } of readDecisions(host.system, memoryDecisionsPath(host.roots, scope))) {
    if (action === "accept") digests.set(id, (digests.get(id) ?? new Set()).add(digest));
  }
  return digests;
}

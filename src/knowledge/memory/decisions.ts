import type { Host } from "../../store/host.ts";
import { appendJsonLines, readJsonLines } from "../../store/jsonl.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { isObject } from "../../text/strings.ts";
import { memoryDecisionsPath } from "../../store/layout.ts";
import { entryDigest } from "./scan.ts";

export function logDecision(
  host: Host,
  action: "accept" | "reject",
  scope: Scope,
  id: string,
  source: string,
): void {
  const line = {
    schemaVersion: 1,
    action,
    id,
    scope,
    digest: entryDigest(source),
    actor: host.actor,
    tty: true,
    at: host.now().toISOString(),
  };
  appendJsonLines(host.system, memoryDecisionsPath(host.roots, scope), [line], PRIVATE);
}

/** For each entry that went through review, the digests of the texts that a person accepted. */
export function acceptedDigests(
  host: Pick<Host, "roots" | "system">,
  scope: Scope,
): Map<string, Set<unknown>> {
  const lines = readJsonLines(
    host.system,
    memoryDecisionsPath(host.roots, scope),
    (line) => isObject(line) ? line : undefined,
  );
  const digests = new Map<string, Set<unknown>>();
  for (const { action, id, digest } of lines.values) {
    if (action === "accept" && typeof id === "string") {
      digests.set(id, (digests.get(id) ?? new Set()).add(digest));
    }
  }
  return digests;
}

// What a store that keryx meets for the first time holds of the user's own, such as the decisions of release 1.0.0.
import { loggedAccepts } from "../../knowledge/memory/decisions.ts";
import { acceptanceEntry, inheritedAcceptances } from "../../learn/records/decisions.ts";
import { unlessRefused } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { memoryDecisionsPath } from "../../store/layout.ts";
import { isWithin } from "../../store/paths.ts";
import { FOUND, isInherited, recordTrusted, rowEntries } from "../../store/trust.ts";
import { FILES, findUntrusted, RECORDS } from "./untrusted.ts";

/** A step that a damaged file or a link stops has nothing to hand on. */
export async function inherit(host: Host): Promise<void> {
  const { roots } = host;
  const trust = roots.trust!;
  const registered = { ...roots, trust: { ...trust, unregistered: { data: false, meta: false } } };
  for (const { area, path, entries } of await findUntrusted({ ...host, roots: registered }, RECORDS)) {
    if (isInherited(host, path)) recordTrusted(host, area, entries);
  }
  for (const [area, found] of Map.groupBy(await findUntrusted(host, FILES), ({ area }) => area)) {
    const first = found.filter(({ path }) =>
      trust.unregistered[isWithin(roots.data, path) ? "data" : "meta"]
    );
    recordTrusted(host, area, rowEntries(first.flatMap(({ entries }) => Object.keys(entries)), FOUND));
  }
  if (!trust.unregistered.data) return;
  unlessRefused(() => {
    const accepted = [...inheritedAcceptances(host)].map(([id, it]) => [id, acceptanceEntry(it)]);
    recordTrusted(host, "lessons", Object.fromEntries(accepted));
  });
  unlessRefused(() => {
    if (!isInherited(host, memoryDecisionsPath(roots, "project"))) return;
    recordTrusted(host, "memory", rowEntries(loggedAccepts(host, "project")));
  });
}

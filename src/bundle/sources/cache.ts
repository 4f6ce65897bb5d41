// The cache holds a snapshot for each pin. No name in it depends on the machine, so it can be copied to another.
import { DAY_MS } from "../../store/days.ts";
import { sha256 } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import { sourceCacheDir } from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { COMMIT_ID, type Pin, pinId, type Source } from "./source.ts";

/** By location too, so that a lock cannot pass off one source's commit as another's. */
export function cacheFolder(roots: Roots, { location }: Source): string {
  return `${sourceCacheDir(roots)}/${sha256(location).slice(0, 32)}`;
}

export function snapshotPath(roots: Roots, source: Source, id: string): string {
  return `${cacheFolder(roots, source)}/${id}.snapshot`;
}

function lastFetchPath(roots: Roots, source: Source): string {
  return `${cacheFolder(roots, source)}/${sha256(source.ref ?? "").slice(0, 32)}.ref`;
}

/** For use offline: what the source's ref led to when it was last fetched, then the pins that this follows from. */
export function readLastFetch({ system, roots }: Store, source: Source): string[] {
  return (system.readText(lastFetchPath(roots, source)) ?? "").split(/\s+/).filter((id) =>
    COMMIT_ID.test(id)
  );
}

/** `id` was found to follow from `pin`, and so from whatever that followed from. */
export function recordLastFetch(store: Store, source: Source, id: string, pin?: Pin): void {
  const recorded = readLastFetch(store, source);
  const known = [id, ...pin ? [pinId(pin)] : []];
  const ids = [...new Set([...known, ...known.includes(recorded[0] ?? "") ? recorded : []])];
  if (recorded[0] === id && ids.length === recorded.length) return;
  store.system.write(lastFetchPath(store.roots, source), `${ids.join("\n")}\n`, PRIVATE);
}

/** Whole or not at all. Two fetches of one pin write the same files, so neither needs a lock. */
export function writeSnapshot({ system, roots }: Store, source: Source, id: string, bytes: Uint8Array): void {
  system.write(snapshotPath(roots, source, id), bytes, PRIVATE);
}

/** Removes the temporary files of fetches that were killed. A day is past every time limit of a live one. */
export function removeLeftovers({ system, roots }: Store, source: Source, now: Date): void {
  const folder = cacheFolder(roots, source);
  for (const { name } of system.list(folder).filter(({ name }) => name.startsWith("."))) {
    const changed = system.stat(`${folder}/${name}`)?.mtime ?? now;
    if (now.getTime() - changed.getTime() > DAY_MS) system.remove(`${folder}/${name}`, { recursive: true });
  }
}

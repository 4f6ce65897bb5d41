// The cache holds a snapshot for each pin. No name in it depends on the machine, so it can be copied to another.
import { DAY_MS } from "../../store/days.ts";
import { sha256 } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import { sourceCacheDir } from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { COMMIT_ID, type Source } from "./source.ts";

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

/** What the source's ref led to when it was last fetched, for use offline. */
export function readLastFetch({ system, roots }: Store, source: Source): string | undefined {
  return COMMIT_ID.exec(system.readText(lastFetchPath(roots, source))?.trim() ?? "")?.[0];
}

export function recordLastFetch(store: Store, source: Source, id: string): void {
  if (readLastFetch(store, source) === id) return;
  store.system.write(lastFetchPath(store.roots, source), `${id}\n`, PRIVATE);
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

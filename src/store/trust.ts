// What in a project's store is this user's own. A clone, a pull or an archive can bring any file below
// `.metaproject/`, so whatever has authority there is also recorded in the user's store, which none of them
// can reach. No zod: the hooks load this.
import { sha256 } from "./digest.ts";
import type { Store } from "./host.ts";
import { appendJsonLines, readJsonLines } from "./jsonl.ts";
import { type TrustArea, trustEntriesPath } from "./layout.ts";
import { isWithin } from "./paths.ts";
import type { Roots } from "./roots.ts";
import { PRIVATE } from "./system.ts";

/** By name. Null removes an entry. */
export type TrustEntries = Readonly<Record<string, string | null>>;

/** Something with authority that this user's keryx did not record. */
export interface Untrusted {
  area: TrustArea;
  path: string;
  /** What it would do, in full, for the person who decides. */
  description: string;
  /** Recording these makes it the user's own. */
  entries: TrustEntries;
}

/** The entry of a hand-written file that was there before keryx first ran in the project. */
export const FOUND = "found";

/** An area's entries. A grant on an area's files includes them, with the same access. */
export function readTrusted({ system, roots }: Store, area: TrustArea): Map<string, string> {
  const entries = new Map<string, string>();
  const lines = readJsonLines(system, trustEntriesPath(roots, area), (line) => line as TrustLine | undefined);
  for (const line of lines.values) {
    if (typeof line?.value === "string") entries.set(line.name, line.value);
    else entries.delete(line?.name);
  }
  return entries;
}

interface TrustLine {
  name: string;
  value: string | null;
}

export function trustLines(entries: TrustEntries): (TrustLine & { schemaVersion: 1 })[] {
  return Object.entries(entries).map(([name, value]) => ({ schemaVersion: 1, name, value }));
}

/** One append, so it needs no lock. Record only what the user did, or was shown and confirmed. */
export function recordTrusted({ system, roots }: Store, area: TrustArea, entries: TrustEntries): void {
  const lines = trustLines(entries);
  if (lines.length > 0) appendJsonLines(system, trustEntriesPath(roots, area), lines, PRIVATE);
}

/** Entries for values that have no name of their own, such as the rows of a ledger. */
export function rowEntries(rows: readonly string[], value: string | null = ""): TrustEntries {
  return Object.fromEntries(rows.map((row) => [row, value]));
}

/** Runs a change of a ledger. Both sets of rows count while it runs, so a kill leaves the user's own either way. */
export async function replacingRows(
  store: Store,
  area: TrustArea,
  before: readonly string[],
  after: readonly string[],
  change: () => Promise<void>,
): Promise<void> {
  const [known, kept] = [readTrusted(store, area), new Set(after)];
  recordTrusted(store, area, rowEntries(after.filter((row) => !known.has(row))));
  await change();
  try {
    recordTrusted(store, area, rowEntries(before.filter((row) => !kept.has(row)), null));
  } catch {
    // The change is complete, and the rows that stay were the user's own.
  }
}

/** Whether git tracks the path, or a link leads to it. */
export function isShipped({ system, roots }: Store, path: string): boolean {
  // git and some file systems ignore letter case.
  const folded = path.toLowerCase();
  if (roots.trust?.tracked.some((tracked) => isWithin(tracked, folded))) return true;
  return system.locate(path) !== path;
}

function isUnregistered({ trust, data }: Roots, path: string): boolean {
  return trust?.unregistered[isWithin(data, path) ? "data" : "meta"] ?? false;
}

/**
 * Whether the file is the user's from release 1.0.0, which recorded nothing. That holds in a git checkout, for
 * what is neither tracked nor behind a link, until the first command has recorded it.
 */
export function isInherited(store: Store, path: string): boolean {
  const { roots } = store;
  return isUnregistered(roots, path) && roots.trust!.inherits && !isShipped(store, path);
}

/** A file's name among the entries, which is the same in every worktree and after a move. */
export function fileEntryName({ data, meta }: Roots, path: string): string {
  return isWithin(data, path) ? `data${path.slice(data.length)}` : path.slice(meta.length + 1);
}

/**
 * For a file that people write by hand, which keryx cannot record as it is written. It is the user's unless it
 * is shipped or was there first; then it counts only as they confirmed it.
 */
export function isOwnFile(store: Store, trusted: ReadonlyMap<string, string>, path: string): boolean {
  const { system, roots } = store;
  const entry = trusted.get(fileEntryName(roots, path));
  const wasThereFirst = isUnregistered(roots, path)
    ? !roots.trust!.inherits && roots.trust!.indexedLessons.length === 0
    : entry === FOUND;
  if (!wasThereFirst && !isShipped(store, path)) return true;
  const bytes = system.readBytes(path);
  return !bytes || entry === sha256(bytes);
}

/** Those of the hand-written files that are not the user's own. */
export function findUntrustedFiles(
  store: Store,
  area: TrustArea,
  paths: readonly string[],
  description: string,
): Untrusted[] {
  const trusted = readTrusted(store, area);
  return paths.filter((path) => !isOwnFile(store, trusted, path)).map((path) => {
    const entries = { [fileEntryName(store.roots, path)]: sha256(store.system.readBytes(path) ?? "") };
    return { area, path, description, entries };
  });
}

export const TRUST_HINT = "Read it and take it over with `keryx trust`, in a terminal, or delete it.";

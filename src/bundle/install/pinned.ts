// What the lock adds to the ledger, so that a clone knows its pinned files as the first checkout does. Only reads.
import { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { lockPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { isExecutable } from "../format/files.ts";
import { fold, kindAt } from "../format/paths.ts";
import { matchesLock } from "../lock/files.ts";
import { type LockedFile, type LockedSource, type LockedSources, readLock } from "../lock/lock.ts";
import type { Kind } from "../places.ts";
import { pinId } from "../sources/source.ts";
import { type Ledger, type LedgerEntry, readLedger } from "./ledger.ts";
import { type Target, Targets } from "./targets.ts";

export interface PinnedFile {
  /** Of its source. */
  name: string;
  source: LockedSource;
  path: string;
  kind: Kind;
  locked: LockedFile;
  /** Whether it holds what the lock says. A lesson is rewritten on arrival, so it only has to exist. */
  state: "intact" | "not-executable" | "missing" | "edited";
  /** Undefined too where a link or a folder stands in its place. */
  onDisk?: Target["file"];
}

async function compareWithLock(
  target: Target | Refusal,
  kind: Kind,
  locked: LockedFile,
): Promise<PinnedFile["state"]> {
  if (target instanceof Refusal) return "edited";
  if (!target.file) return "missing";
  if (kind === "learned-pattern") return "intact";
  if (!await matchesLock(target.file, locked)) return "edited";
  const hasLostBit = locked.mode === "755" && Deno.build.os !== "windows" && !isExecutable(target.file);
  return hasLostBit ? "not-executable" : "intact";
}

export function readPinnedFiles(store: Store, sources: LockedSources): Promise<PinnedFile[]> {
  const targets = new Targets(store, "project");
  return Promise.all(
    [...sources].flatMap(([name, source]) =>
      Object.entries(source.files).map(async ([path, locked]) => {
        const [kind, target] = [kindAt(path)!, await targets.at(path)];
        const onDisk = target instanceof Refusal ? undefined : target.file;
        return {
          name,
          source,
          path,
          kind,
          locked,
          onDisk,
          state: await compareWithLock(target, kind, locked),
        };
      })
    ),
  );
}

/** The lock claims only a file that has its digest. Any other stays with the entry that this user's keryx made. */
function toEntry(
  file: PinnedFile,
  stored: LedgerEntry | undefined,
  lockTime: string,
): LedgerEntry | undefined {
  const { name, source, path, kind, locked, state, onDisk } = file;
  if (kind === "learned-pattern") return stored;
  const matches = state === "intact" || state === "not-executable";
  if (stored && !matches) {
    if (!stored.pin) return stored;
    // An unedited file of an earlier pin, in a project that does not commit its pinned files.
    if (stored.sha256 === onDisk?.sha256) return { ...stored, bundleId: name };
  }
  const sha256 = matches ? onDisk!.sha256 : locked.sha256;
  return {
    ...stored,
    bundleId: name,
    sha256,
    kind,
    appliedAt: stored?.sha256 === sha256 ? stored.appliedAt : lockTime,
    path,
    // A lost bit then reads as one that the source has set since, which a plan puts back.
    executable: locked.mode === "755" && state !== "not-executable" || undefined,
    version: source.version,
    pin: pinId(source),
    preexisting: locked.preexisting,
  };
}

export async function withPinnedFiles(
  store: Store,
  ledger: Ledger,
  files: readonly PinnedFile[],
): Promise<Ledger> {
  const entries = new Map(ledger.entries);
  const lockTime = (store.system.stat(lockPath(store.roots))?.mtime ?? new Date(0)).toISOString();
  const pinned = new Set(files.map(({ path }) => fold(path)));
  // A pull may have taken a file out of both the lock and the store.
  const targets = new Targets(store, "project");
  for (const [key, { pin, path }] of ledger.entries) {
    const target = pin && !pinned.has(key) && await targets.at(path);
    if (target && !(target instanceof Refusal) && !target.file) entries.delete(key);
  }
  for (const file of files) {
    const entry = toEntry(file, entries.get(fold(file.path)), lockTime);
    if (entry) entries.set(fold(file.path), entry);
  }
  return { ...ledger, entries, untrusted: ledger.untrusted.filter(({ path }) => !pinned.has(fold(path))) };
}

export async function readLedgerWithLock(store: Store, scope: Scope): Promise<Ledger> {
  const ledger = await readLedger(store, scope);
  if (scope === "user") return ledger;
  const { sources } = await readLock(store);
  return withPinnedFiles(store, ledger, await readPinnedFiles(store, sources));
}

// Changes several files of one store, all or none, through a failed write, a full disk or `kill -9`.
//
// In order: write the journal; keep the old files in its folder; stage the new ones beside their targets;
// flush; rename; remove the journal's file. That removal is the commit: while the file is there, the
// change is undone, at once or by the next command.
import { dirname } from "pathe";
import { sha256Bulk } from "./digest.ts";
import type { Progress } from "./host.ts";
import { flushFolders, flushTogether, foldersAbove, removeEmptyFolders, stateOf } from "./journal_files.ts";
import { journalPlace, storePath } from "./journal_place.ts";
import { type Journal, JOURNAL_FILE } from "./journal_record.ts";
import { type Store, undo, type Undone } from "./journal_undo.ts";
import { TEMP_SUFFIX } from "./paths.ts";
import { messageOf, Refusal, Refusals, refusalsOf } from "../refusal.ts";
import { type Scope, scopeRoot } from "./roots.ts";
import { isAbsent, writeAll } from "./runtime.ts";
import type { System, WriteOptions } from "./system.ts";

/** `mode` and `dirMode` are narrowed by the umask. */
export interface Change extends WriteOptions {
  /** Relative to the store. */
  path: string;
  /** The SHA-256 that the caller saw there, or null for no file. Anything else stops the whole change. */
  before: string | null;
  /** Null removes the file, and the folders that this leaves empty. */
  bytes: Uint8Array | null;
  /** The SHA-256 of `bytes`, where the caller has it already. */
  sha256?: string;
}

/** `what` names the change for a person, as in "the import of house". */
export type Commit = (what: string, changes: readonly Change[], progress?: Progress) => Promise<void>;

async function describe(
  store: Store,
  scope: Scope,
  what: string,
  changes: readonly Change[],
): Promise<Journal> {
  const steps = await Promise.all(changes.map(async ({ path, before, bytes, sha256 }) => (
    { path, before, after: bytes && (sha256 ?? await sha256Bulk(bytes)) }
  )));
  const needed = new Set(changes.flatMap(({ path, bytes }) => bytes ? foldersAbove(path) : []));
  const absent = new Set<string>();
  for (const path of needed) {
    if (absent.has(dirname(path)) || !store.system.exists(storePath(store.roots, scope, path))) {
      absent.add(path);
    }
  }
  return { schemaVersion: 1, what, steps, folders: [...absent] };
}

/** Swaps the staged file in, or removes the target, unless something else has changed it meanwhile. */
async function swap(real: string, { before, bytes }: Change): Promise<void> {
  if (await stateOf(real) !== before) {
    const message = `${real} was changed by something else meanwhile`;
    throw new Refusal("target-changed", message, "Run the command again.", real);
  }
  if (bytes) Deno.renameSync(real + TEMP_SUFFIX, real);
  else Deno.removeSync(real);
}

function keepOld(system: System, target: string, backup: string): void {
  try {
    // A second name costs no space, and keeps the file's mode and times.
    Deno.linkSync(system.locate(target, "write"), system.locate(backup, "write"));
  } catch {
    const bytes = system.readBytes(target);
    if (bytes) system.write(backup, bytes, { mode: system.stat(target)?.mode ?? undefined });
  }
}

function createStaged(temp: string, { mode, dirMode }: Change): Deno.FsFile {
  // `createNew` follows no link that may be waiting under this name.
  const create = () => Deno.openSync(temp, { write: true, createNew: true, mode });
  try {
    return create();
  } catch (error) {
    if (isAbsent(error)) Deno.mkdirSync(dirname(temp), { recursive: true, mode: dirMode });
    else if (error instanceof Deno.errors.AlreadyExists) Deno.removeSync(temp);
    else throw error;
    return create();
  }
}

function stage(real: string, change: Change): Deno.FsFile {
  const file = createStaged(real + TEMP_SUFFIX, change);
  try {
    writeAll(file, change.bytes!);
    return file;
  } catch (error) {
    file.close();
    // The runtime names no path for an open file.
    throw new Error(`${messageOf(error)}, write '${real}'`, { cause: error });
  }
}

async function apply(
  store: Store,
  scope: Scope,
  journal: Journal,
  changes: readonly Change[],
  progress?: Progress,
): Promise<void> {
  const { system, roots } = store;
  const { home, folder } = journalPlace(roots, scope);
  const at = (path: string) => storePath(roots, scope, path);
  system.write(`${folder}/${JOURNAL_FILE}`, JSON.stringify(journal));
  for (const [index, { path, before }] of changes.entries()) {
    if (before !== null) keepOld(system, at(path), `${folder}/${index}`);
  }
  await flushFolders(system, [home, folder]);
  const forStaging = system.locator("write");
  await flushTogether([...changes.entries()], ([index, change]) => {
    progress?.(`Preparing change ${index + 1} of ${changes.length}`);
    return change.bytes ? stage(forStaging(at(change.path)), change) : undefined;
  });

  // A locator of its own, so that every folder is checked for links again.
  const forSwapping = system.locator("write");
  for (const [index, change] of changes.entries()) {
    progress?.(`Making change ${index + 1} of ${changes.length}`);
    await swap(forSwapping(at(change.path)), change);
  }
  // The store's own top folders stay, even when empty.
  const emptied = changes.flatMap(({ path, bytes }) => bytes ? [] : foldersAbove(path).slice(1));
  removeEmptyFolders(system, emptied.map(at));
  await flushFolders(system, [
    scopeRoot(roots, scope),
    ...changes.flatMap(({ path }) => foldersAbove(path).map(at)),
  ]);
  system.remove(`${folder}/${JOURNAL_FILE}`);
}

function failure(what: string, error: unknown, undoError?: unknown): Refusals {
  const causes = refusalsOf(error);
  const outcome = undoError === undefined
    ? "Nothing was changed"
    : `It could not be undone yet (${messageOf(undoError)}); the next keryx command will do that`;
  const message = `${what[0]!.toUpperCase()}${what.slice(1)} failed. ${outcome}`;
  return new Refusals([new Refusal("apply-failed", message, causes[0]!.hint), ...causes]);
}

async function commit(
  store: Store,
  scope: Scope,
  ...[what, changes, progress]: Parameters<Commit>
): Promise<void> {
  if (changes.length === 0) return;
  const journal = await describe(store, scope, what, changes);
  try {
    await apply(store, scope, journal, changes, progress);
  } catch (error) {
    throw await undo(store, scope).then(() => failure(what, error), (second) => failure(what, error, second));
  }
  const { folder } = journalPlace(store.roots, scope);
  try {
    await flushFolders(store.system, [folder]);
    store.system.remove(folder, { recursive: true });
  } catch {
    // The change is complete. The next command clears away what is left.
  }
}

/** Transient, so that a change that was refused or undone leaves no file. */
function locked<T>({ system, roots }: Store, scope: Scope, action: () => Promise<T>): Promise<T> {
  return system.withLock(journalPlace(roots, scope).lock, action, { transient: true });
}

/**
 * Runs `action` while no other journalled change of the store can, with any interrupted one undone first.
 * Needs read access to the store, and write access to `journalPlace(...).home` and the changed paths.
 */
export function withJournal<T>(
  store: Store,
  scope: Scope,
  action: (commit: Commit) => Promise<T>,
): Promise<T> {
  return locked(store, scope, async () => {
    await undo(store, scope);
    return action((...change) => commit(store, scope, ...change));
  });
}

/** Whether a change is under way or was cut off, so that the store may hold part of it. */
export function hasJournal({ system, roots }: Store, scope: Scope): boolean {
  return system.exists(journalPlace(roots, scope).folder);
}

/** Undoes an interrupted change, after waiting for one that is still under way. */
export async function recover(store: Store, scope: Scope): Promise<Undone | undefined> {
  if (!hasJournal(store, scope)) return undefined;
  return await locked(store, scope, () => undo(store, scope));
}

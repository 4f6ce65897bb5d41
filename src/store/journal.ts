// Changes several files, all or none, through a failed write, a full disk or `kill -9`.
//
// In order: write the journal; keep the old files in its folder; stage the new ones beside their targets;
// flush; rename; remove the journal's file. That removal is the commit: while the file is there, the
// change is undone, at once or by the next command.
import { dirname } from "pathe";
import { errorMessage, Refusal, Refusals, toRefusals } from "../refusal.ts";
import { sha256Bulk } from "./digest.ts";
import type { Progress } from "./host.ts";
import {
  emptiedFolders,
  fileState,
  flushFolders,
  flushTogether,
  foldersAbove,
  removeEmptyFolders,
} from "./journal_files.ts";
import type { JournalPlace } from "./journal_place.ts";
import { type Journal, JOURNAL_FILE } from "./journal_record.ts";
import { recordJournal } from "./journal_trust.ts";
import { undo, type UndoResult } from "./journal_undo.ts";
import { TEMP_SUFFIX } from "./paths.ts";
import type { System, WriteOptions } from "./system.ts";

/** `mode` and `dirMode` are narrowed by the umask. */
export interface Change extends WriteOptions {
  /** As the journal's place resolves it. */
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
  system: System,
  place: JournalPlace,
  what: string,
  changes: readonly Change[],
): Promise<Journal> {
  const steps = await Promise.all(changes.map(async ({ path, before, bytes, sha256 }) => (
    { path, before, after: bytes && (sha256 ?? await sha256Bulk(bytes)) }
  )));
  const absent = new Set<string>();
  for (const path of new Set(changes.flatMap(({ path, bytes }) => bytes ? foldersAbove(path) : []))) {
    const folder = place.resolve(path);
    const isAbsent = () =>
      system.allows(folder, "read") ? !system.stat(folder)?.isDirectory : place.isAbsent?.(path);
    if (absent.has(dirname(path)) || isAbsent()) absent.add(path);
  }
  return { schemaVersion: 1, what, steps, folders: [...absent] };
}

/** Swaps the staged file in, or removes the target, unless something else has changed it meanwhile. */
async function swap(system: System, target: string, { before, bytes }: Change): Promise<void> {
  if (await fileState(system, target) !== before) {
    const message = `${target} was changed by something else meanwhile`;
    throw new Refusal("target-changed", message, "Run the command again.", target);
  }
  if (bytes) system.rename(target + TEMP_SUFFIX, target);
  else system.remove(target);
}

function backUp(system: System, target: string, backup: string): void {
  try {
    // A second name costs no space, and keeps the file's mode and times.
    system.link(target, backup);
  } catch {
    const bytes = system.readBytes(target);
    if (bytes) system.write(backup, bytes, { mode: system.stat(target)?.mode ?? undefined });
  }
}

/** The files to remove before staging, since a folder, a temporary file or a file above them needs the name. */
function findInTheWay({ folders }: Journal, changes: readonly Change[]): Set<Change> {
  const lower = (paths: string[]) => new Set(paths.map((path) => path.toLowerCase()));
  const needed = lower([...folders, ...changes.map(({ path }) => path + TEMP_SUFFIX)]);
  const written = lower(changes.flatMap(({ path, bytes }) => bytes ? path : []));
  return new Set(changes.filter(({ path, bytes }) =>
    !bytes &&
    (needed.has(path.toLowerCase()) || foldersAbove(path.toLowerCase()).some((above) => written.has(above)))
  ));
}

/** Clears the folders at which new files go. One that still holds a file stays, and stops the change. */
function removeReplacedFolders(system: System, { resolve }: JournalPlace, changes: readonly Change[]): void {
  const replaced = changes.filter(({ before, bytes }) => bytes && before === null)
    .map(({ path }) => resolve(path)).filter((path) => system.kind(path) === "directory");
  const below = (folder: string) => [...system.walk(folder)].map(({ path }) => `${folder}/${path}`);
  removeEmptyFolders(system, [...replaced, ...replaced.flatMap(below)]);
}

async function apply(
  system: System,
  place: JournalPlace,
  journal: Journal,
  changes: readonly Change[],
  progress?: Progress,
): Promise<void> {
  const { home, folder, resolve } = place;
  const text = JSON.stringify(journal);
  recordJournal(system, place, text);
  system.mkdir(folder);
  system.write(`${folder}/${JOURNAL_FILE}`, text);
  for (const [index, { path, before }] of changes.entries()) {
    if (before !== null) backUp(system, resolve(path), `${folder}/${index}`);
  }
  await flushFolders(system, [home, folder]);

  const inTheWay = findInTheWay(journal, changes);
  for (const change of inTheWay) await swap(system, resolve(change.path), change);
  if (inTheWay.size > 0) removeReplacedFolders(system, place, changes);
  const staging = system.batch();
  await flushTogether([...changes.entries()], ([index, change]) => {
    progress?.(`Preparing change ${index + 1} of ${changes.length}`);
    return change.bytes ? staging.stage(resolve(change.path), change.bytes, change) : undefined;
  });

  // A batch of its own, so that every folder is checked for links again.
  const swapping = system.batch();
  for (const [index, change] of changes.entries()) {
    progress?.(`Making change ${index + 1} of ${changes.length}`);
    if (!inTheWay.has(change)) await swap(swapping, resolve(change.path), change);
  }
  removeEmptyFolders(system, emptiedFolders(journal.steps).map(resolve));
  const touched = new Set(changes.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  await flushFolders(system, [...touched].map((path) => dirname(resolve(path))));
  system.remove(`${folder}/${JOURNAL_FILE}`);
}

function failure(what: string, error: unknown, undoError?: unknown): Refusals {
  const causes = toRefusals(error);
  const outcome = undoError === undefined
    ? "Nothing was changed"
    : `It could not be undone yet (${errorMessage(undoError)}); the next keryx command will do that`;
  const message = `${what[0]!.toUpperCase()}${what.slice(1)} failed. ${outcome}`;
  return new Refusals([new Refusal("apply-failed", message, causes[0]!.hint), ...causes]);
}

async function commit(
  system: System,
  place: JournalPlace,
  ...[what, changes, progress]: Parameters<Commit>
): Promise<void> {
  if (changes.length === 0) return;
  const journal = await describe(system, place, what, changes);
  try {
    await apply(system, place, journal, changes, progress);
  } catch (error) {
    throw await undo(system, place).then(
      () => failure(what, error),
      (second) => failure(what, error, second),
    );
  }
  try {
    await flushFolders(system, [place.folder]);
    system.remove(place.folder, { recursive: true });
    recordJournal(system, place, undefined);
  } catch {
    // The change is complete. The next command clears away what is left.
  }
}

/**
 * Runs `action` while no other change can use this journal, with any interrupted one undone first.
 * Needs write access to the place's `home` and to the changed paths.
 */
export function withJournal<T>(
  system: System,
  place: JournalPlace,
  action: (commit: Commit, undone: UndoResult | undefined) => T | Promise<T>,
): Promise<T> {
  const run = async () => action((...change) => commit(system, place, ...change), await undo(system, place));
  // Transient, so that a change that was refused or undone leaves no file.
  return system.withLock(place.lock, run, { transient: true });
}

/** Undoes an interrupted change, after waiting for one that is still under way. */
export async function recover(system: System, place: JournalPlace): Promise<UndoResult | undefined> {
  return system.exists(place.folder) ? await withJournal(system, place, (_, undone) => undone) : undefined;
}

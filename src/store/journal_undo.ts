import { basename, dirname } from "pathe";
import type { Host } from "./host.ts";
import { flushFolders, removeEmptyFolders, stateOf } from "./journal_files.ts";
import { journalPlace, storePath } from "./journal_place.ts";
import { type Journal, JOURNAL_FILE, JOURNAL_FORMAT } from "./journal_record.ts";
import { TEMP_SUFFIX } from "./paths.ts";
import { corruptRecord, readRecord } from "./records.ts";
import { Refusal } from "../refusal.ts";
import type { Scope } from "./roots.ts";
import type { System } from "./system.ts";

export type Store = Pick<Host, "system" | "roots">;

export interface Undone {
  scope: Scope;
  what: string;
  /** Files that someone changed after the interruption. They stay, and `earlier` holds what they replaced. */
  kept: { path: string; earlier?: string }[];
}

function requireOwned(system: System, target: string, folder: string): void {
  try {
    system.locate(target, "write");
  } catch (error) {
    if (!(error instanceof Refusal) || error.reason !== "outside-grant") throw error;
    throw corruptRecord(
      JOURNAL_FORMAT,
      `${folder}/${JOURNAL_FILE}`,
      `it names ${target}, which is not keryx's to restore`,
    );
  }
}

function restore(system: System, backup: string, target: string): void {
  try {
    // A rename needs no free space.
    system.rename(backup, target);
  } catch {
    // The journal may be on another file system than the target.
    system.write(target, system.readBytes(backup)!, { mode: system.stat(backup)?.mode ?? undefined });
  }
}

/** Judges each file by its content, not by how far the change got, so that it can itself be cut off and rerun. */
async function undoSteps({ system, roots }: Store, scope: Scope, journal: Journal): Promise<Undone["kept"]> {
  const { home, folder } = journalPlace(roots, scope);
  const targets = journal.steps.map(({ path }) => storePath(roots, scope, path));
  const kept: Undone["kept"] = [];
  for (const target of targets) requireOwned(system, target, folder);
  // First, since on a full disk the staged files hold the space.
  for (const target of targets) system.remove(target + TEMP_SUFFIX);
  const [inStore, inJournal] = [system.locator("write"), system.locator("write")];
  for (const [index, { path, before, after }] of journal.steps.entries()) {
    const [target, backup] = [targets[index]!, `${folder}/${index}`];
    const now = await stateOf(inStore(target));
    const saved = before !== null && await stateOf(inJournal(backup)) === before;
    if (now === after || now === null) {
      if (saved) restore(system, backup, target);
      else if (before === null) system.remove(target);
    } else if (now !== before) {
      const earlier = saved ? `${home}/kept/${before.slice(0, 12)}/${basename(path)}` : undefined;
      if (earlier) system.rename(backup, earlier);
      kept.push({ path, earlier });
    }
  }
  removeEmptyFolders(system, journal.folders.map((path) => storePath(roots, scope, path)));
  await flushFolders(system, targets.map(dirname));
  return kept;
}

/**
 * Takes back the change that a store's journal describes, and removes the journal. Undefined if there was
 * nothing to take back. The caller holds the journal's lock.
 */
export async function undo(store: Store, scope: Scope): Promise<Undone | undefined> {
  const { system, roots } = store;
  const { folder } = journalPlace(roots, scope);
  if (!system.exists(folder)) return undefined;
  // Without its file, the journal is of a change that had not begun or was complete.
  const journal = readRecord(system, `${folder}/${JOURNAL_FILE}`, JOURNAL_FORMAT);
  const undone = journal && { scope, what: journal.what, kept: await undoSteps(store, scope, journal) };
  system.remove(`${folder}/${JOURNAL_FILE}`);
  system.remove(folder, { recursive: true });
  return undone;
}

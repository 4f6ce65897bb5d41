// Recovery judges each file by its content, not by how far the change got, so it can itself be cut off and rerun.
import { basename, dirname } from "pathe";
import { Refusal } from "../refusal.ts";
import {
  emptiedFolders,
  fileState,
  flushFolders,
  foldersAbove,
  removeEmptyFolders,
} from "./journal_files.ts";
import type { JournalPlace } from "./journal_place.ts";
import { type Journal, JOURNAL_FILE, JOURNAL_FORMAT } from "./journal_record.ts";
import { TEMP_SUFFIX } from "./paths.ts";
import { corruptRecord, readRecord } from "./records.ts";
import type { System } from "./system.ts";
import { findUntrustedJournal, recordJournal } from "./journal_trust.ts";
import { TRUST_HINT } from "./trust.ts";

export interface UndoResult {
  what: string;
  /** Files that someone changed after the interruption. They stay, and `earlier` holds what they replaced. */
  kept: { path: string; earlier?: string }[];
}

type Step = Journal["steps"][number] & { target: string; backup: string };

function restore(system: System, { backup, target }: Step): void {
  try {
    // A rename needs no free space.
    system.rename(backup, target);
  } catch {
    // The journal may be on another file system than the target.
    system.write(target, system.readBytes(backup)!, { mode: system.stat(backup)?.mode ?? undefined });
  }
}

async function undoSteps(
  system: System,
  place: JournalPlace,
  steps: Step[],
  folders: string[],
): Promise<UndoResult["kept"]> {
  // New files go first: on a full disk they hold the space, and a new folder may stand where an old file was.
  const batch = system.batch();
  /** New files that someone has changed since. One may stand where a folder of old files was. */
  const edited = new Set<string>();
  for (const { path, target, before, after } of steps) {
    batch.remove(target + TEMP_SUFFIX);
    const now = before === null ? await fileState(batch, target) : undefined;
    if (now === after) batch.remove(target);
    else if (now && now !== "other") edited.add(path);
  }
  const emptied = new Set(emptiedFolders(steps));
  removeEmptyFolders(system, folders.map(place.resolve));
  const kept: UndoResult["kept"] = [];
  for (const step of steps) {
    const { path, before, after, target, backup } = step;
    const now = await fileState(system, target);
    const saved = before !== null && await fileState(system, backup) === before;
    // The folder that this file was to replace is still there, or back.
    if (before === null && now === "other" && emptied.has(path)) continue;
    const isBlocked = foldersAbove(path).some((folder) => edited.has(folder));
    if (!isBlocked && (now === after || now === null)) {
      if (saved) restore(system, step);
    } else if (now !== before) {
      const earlier = saved ? `${place.home}/kept/${before.slice(0, 12)}/${basename(path)}` : undefined;
      if (earlier) system.rename(backup, earlier);
      kept.push({ path, earlier });
    }
  }
  return kept;
}

async function settle(
  system: System,
  place: JournalPlace,
  journal: Journal,
): Promise<UndoResult> {
  const { folder, outsideStore } = place;
  const { what, folders } = journal;
  const steps = journal.steps.map((step, at) => (
    { ...step, target: place.resolve(step.path), backup: `${folder}/${at}` }
  ));
  const barred = steps.filter(({ target }) => !system.allows(target, "write"));
  // A journal may have come with a cloned repository.
  const fault = outsideStore
    ? findUntrustedJournal(system, place) && "it was copied here from another folder or machine"
    : barred[0] && `it names ${barred[0].target}, which is not keryx's to restore`;
  if (fault) throw corruptRecord(JOURNAL_FORMAT, `${folder}/${JOURNAL_FILE}`, fault);
  if (findUntrustedJournal(system, place)) {
    const message = `${folder} holds an interrupted change that you did not make here, so it is not undone`;
    throw new Refusal("not-trusted", message, TRUST_HINT, folder);
  }

  if (barred.length > 0) {
    const message = `This command may not write all the files of ${what}, which was interrupted`;
    throw new Refusal("recovery-pending", message, outsideStore!.recoveryHint);
  }
  const kept = await undoSteps(system, place, steps, folders);
  await flushFolders(system, steps.map(({ target }) => dirname(target)));
  return { what, kept };
}

/**
 * Takes back the change that a journal describes, and removes the journal. Undefined if there was none.
 * The caller holds the journal's lock.
 */
export async function undo(system: System, place: JournalPlace): Promise<UndoResult | undefined> {
  const { folder } = place;
  if (!system.exists(folder)) return undefined;
  // Without its file, the journal is of a change that had not begun or was complete.
  const journal = readRecord(system, `${folder}/${JOURNAL_FILE}`, JOURNAL_FORMAT);
  const undone = journal && await settle(system, place, journal);
  system.remove(`${folder}/${JOURNAL_FILE}`);
  system.remove(folder, { recursive: true });
  if (journal) recordJournal(system, place, undefined);
  return undone;
}

// Undoing a journal writes files, so a project's journal counts only if this user's keryx wrote it.
import { sha256 } from "./digest.ts";
import type { JournalPlace } from "./journal_place.ts";
import { JOURNAL_FILE } from "./journal_record.ts";
import type { System } from "./system.ts";
import { fileEntryName, isInherited, readTrusted, recordTrusted, type Untrusted } from "./trust.ts";

/** With no text, the journal is done with. */
export function recordJournal(
  system: System,
  { owner, folder }: JournalPlace,
  text: string | undefined,
): void {
  if (!owner) return;
  const { roots, area } = owner;
  recordTrusted({ system, roots }, area, { [fileEntryName(roots, folder)]: text ? sha256(text) : null });
}

export function findUntrustedJournal(system: System, { owner, folder }: JournalPlace): Untrusted | undefined {
  const path = `${folder}/${JOURNAL_FILE}`;
  const bytes = owner && system.readBytes(path);
  if (!bytes) return undefined;
  const { roots, area } = owner;
  const [store, name, digest] = [{ system, roots }, fileEntryName(roots, folder), sha256(bytes)];
  if (isInherited(store, path) || readTrusted(store, area).get(name) === digest) return undefined;
  const description =
    "Undo an interrupted change, which replaces skills, rules or other files in .metaproject/";
  return { area, path, description, entries: { [name]: digest } };
}

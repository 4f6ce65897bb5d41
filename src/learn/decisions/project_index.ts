// Changes to the user's index of the projects that accepted each lesson.
import type { Lesson } from "../../knowledge/lesson.ts";
import type { Host } from "../../store/host.ts";
import { lessonIndexPath } from "../../store/layout.ts";
import { writeRecord } from "../../store/records.ts";
import { folderInRepository, type IndexEntry, readIndex } from "../records/index_file.ts";
import { withLearnLock } from "../records/store.ts";
import { trustedRecords } from "./checks.ts";

function writeIndex({ system, roots }: Host, index: Map<string, IndexEntry[]>): void {
  writeRecord(system, lessonIndexPath(roots), Object.fromEntries(index));
}

/** `lesson` must have the wording that is accepted. */
export function newIndexEntry({ project, roots }: Host, lesson: Lesson, acceptedAt: string): IndexEntry {
  const { identity: projectIdentity, identityKind } = project;
  const { confidence, domain, trigger, action, condition, mode, signal, provenance: { extractor } } = lesson;
  const entry = { projectIdentity, identityKind, confidence, acceptedAt };
  // Only a project with a remote has other clones, which are offered the wording.
  if (identityKind !== "remote-hash") return entry;
  const folder = folderInRepository(roots);
  return { ...entry, lesson: { domain, trigger, action, condition, mode, signal, extractor, folder } };
}

/** Release 1.0.0 indexed no wording, without which another clone has nothing to offer. */
export async function indexWordings(host: Host): Promise<void> {
  const { identity, identityKind } = host.project;
  if (identityKind !== "remote-hash") return;
  const lessons = trustedRecords(host, "project");
  if (lessons.length === 0) return;
  await withLearnLock(host, "user", () => {
    const index = readIndex(host);
    let isChanged = false;
    for (const lesson of lessons) {
      const entry = index.get(lesson.id)?.find((it) => it.projectIdentity === identity && !it.lesson);
      if (!entry) continue;
      entry.lesson = newIndexEntry(host, lesson, entry.acceptedAt).lesson;
      isChanged = true;
    }
    if (isChanged) writeIndex(host, index);
  });
}

/**
 * Replaces this project's entry for a lesson with what `change` returns; undefined removes it. `change`
 * runs once the index is locked and known to be sound, so a decision made in it cannot go unindexed.
 * An entry under `formerIdentity` is this project's too.
 */
export function changeEntry(
  host: Host,
  id: string,
  change: (entry: IndexEntry | undefined) => IndexEntry | undefined,
  formerIdentity?: string,
): Promise<void> {
  return withLearnLock(host, "user", () => {
    const index = readIndex(host);
    const entries = index.get(id) ?? [];
    const isOurs = (entry: IndexEntry) =>
      [host.project.identity, formerIdentity].includes(entry.projectIdentity);
    const ours = change(entries.find(isOurs));
    const next = [...entries.filter((entry) => !isOurs(entry)), ...(ours ? [ours] : [])];
    if (next.length > 0) index.set(id, next);
    else index.delete(id);
    writeIndex(host, index);
  });
}

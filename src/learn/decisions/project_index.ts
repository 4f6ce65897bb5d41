// The user's index of the projects that accepted each lesson, which promotion reads.
import * as z from "zod";
import { type Lesson, lessonSchema } from "../../knowledge/lesson.ts";
import type { Host, Store } from "../../store/host.ts";
import { lessonIndexPath } from "../../store/layout.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { withLearnLock } from "../records/store.ts";

const entrySchema = z.looseObject({
  projectIdentity: z.string(),
  identityKind: lessonSchema.shape.project.shape.identityKind,
  confidence: lessonSchema.shape.confidence,
  acceptedAt: z.string(),
});

export const indexSchema = z.record(z.string(), z.array(entrySchema));

export type IndexEntry = z.infer<typeof entrySchema>;

export function readIndex({ system, roots }: Store): Map<string, IndexEntry[]> {
  return new Map(Object.entries(readRecord(system, lessonIndexPath(roots), { schema: indexSchema }) ?? {}));
}

export function newIndexEntry({ project }: Host, { confidence }: Lesson, acceptedAt: string): IndexEntry {
  return { projectIdentity: project.identity, identityKind: project.identityKind, confidence, acceptedAt };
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
    writeRecord(host.system, lessonIndexPath(host.roots), Object.fromEntries(index));
  });
}

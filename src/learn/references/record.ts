// What each accepted project lesson names that was seen to exist. Only that can later count as gone.
import * as z from "zod";
import type { Store } from "../../store/host.ts";
import { lessonReferencesPath } from "../../store/layout.ts";
import { readRecord, writeRecord } from "../../store/records.ts";

const notedSchema = z.looseObject({
  seen: z.array(z.string()),
  /** Gone, and the person kept the lesson all the same. */
  kept: z.array(z.string()).optional(),
});

export const referencesSchema = z.looseObject({
  schemaVersion: z.literal(1),
  lessons: z.record(z.string(), notedSchema),
});

type Noted = z.infer<typeof notedSchema>;

function readFile({ system, roots }: Store): z.infer<typeof referencesSchema> {
  return readRecord(system, lessonReferencesPath(roots), { schema: referencesSchema }) ??
    { schemaVersion: 1, lessons: {} };
}

export function readNoted(store: Store): Map<string, Noted> {
  return new Map(Object.entries(readFile(store).lessons));
}

/** Needs the project's lock. */
export function saveNoted(store: Store, noted: ReadonlyMap<string, Noted>): void {
  const [stored, lessons] = [readFile(store), Object.fromEntries(noted)];
  if (JSON.stringify(lessons) === JSON.stringify(stored.lessons)) return;
  writeRecord(store.system, lessonReferencesPath(store.roots), { ...stored, lessons });
}

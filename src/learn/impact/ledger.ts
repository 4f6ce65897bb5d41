// Observations last 30 days, and a lesson's "before" must outlast them. The ledger keeps only the counts.
import * as z from "zod";
import type { Host } from "../../store/host.ts";
import { learningDir } from "../../store/layout.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { expiredFiles, observationFiles } from "../capture/files.ts";
import { type AcceptedLesson, acceptedLessons } from "../delivery/accepted.ts";
import { readLessons } from "../records/store.ts";
import { SignalResults } from "../signals/registry.ts";
import { readSessions } from "../signals/sessions.ts";
import { countGuardEvents, expireGuardEvents, type GuardCount } from "./stops.ts";
import { buildTally, mergeTallies, type Tally, tallySchema } from "./tally.ts";

export const ledgerSchema = z.looseObject({
  schemaVersion: z.literal(1),
  lessons: z.record(z.string(), tallySchema),
});

function ledgerPath({ roots }: Host): string {
  return `${learningDir(roots, "project")}/impact.json`;
}

function readLedger(host: Host): z.infer<typeof ledgerSchema> {
  return readRecord(host.system, ledgerPath(host), { schema: ledgerSchema }) ??
    { schemaVersion: 1, lessons: {} };
}

/** Each accepted lesson, with its counts if its mistake is measurable. Only reads. */
export function readTallies(host: Host): { lesson: AcceptedLesson; tally?: Tally; guard?: GuardCount }[] {
  const accepted = acceptedLessons(host);
  if (accepted.length === 0) return [];
  const ledger = readLedger(host);
  const records = { project: readLessons(host, "project").lessons, user: readLessons(host, "user").lessons };
  const { sessions } = readSessions(host, observationFiles(host));
  const results = new SignalResults(sessions);
  const guarded = countGuardEvents(host, sessions);
  return accepted.map((lesson) => {
    const record = records[lesson.scope].find(({ id }) => id === lesson.id);
    const occurrences = record && results.occurrences(record);
    const tally = occurrences &&
      mergeTallies(ledger.lessons[lesson.id], buildTally(sessions, occurrences, lesson.acceptedAt));
    return { lesson, tally, guard: guarded.get(lesson.id) };
  });
}

function saveTallies(host: Host): void {
  const tallies = readTallies(host).flatMap(({ lesson, tally }) =>
    tally ? [[lesson.id, tally] as const] : []
  );
  if (tallies.length === 0) return;
  const ledger = readLedger(host);
  const lessons = { ...ledger.lessons, ...Object.fromEntries(tallies) };
  writeRecord(host.system, ledgerPath(host), { ...ledger, lessons });
}

/** Deletes the observation files whose time is up, once their counts are safe, and returns their names. */
export function expireObservations(host: Host, agedAt: Date, { dryRun = false } = {}): string[] {
  const expired = expiredFiles(host, agedAt);
  if (!dryRun) {
    if (expired.length > 0) saveTallies(host);
    for (const { path } of expired) host.system.remove(path);
    expireGuardEvents(host, agedAt);
  }
  return expired.map(({ name }) => name);
}

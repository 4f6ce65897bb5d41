import { guardFields } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine, textDigest } from "../../knowledge/lesson_text.ts";
import { toRefusal } from "../../refusal.ts";
import { readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";
import { requireAccepted, trustedRecords, withDecision } from "../decisions/checks.ts";
import { logDecision } from "../records/decisions.ts";
import { shortId } from "../records/find.ts";
import { type SharedLesson, sharedLessonPath, sharedLessonSchema } from "../records/shared.ts";
import { requireNoAttribution } from "../reviews/attribution.ts";

/** An accepted lesson that may not go into a tracked file, by its short id. */
export type RefusedLesson = { id: string; message: string };

/** What must hold before a lesson goes into a tracked file. */
export function requireShareable(host: Host, lesson: Lesson): void {
  requireAccepted(host, lesson);
  requireNoAttribution(host, lessonLine(lesson));
}

/** The accepted project lessons that may be shared, and why each of the others may not. */
export function listShareable(host: Host): { lessons: Lesson[]; refused: RefusedLesson[] } {
  const refused: RefusedLesson[] = [];
  const lessons = trustedRecords(host, "project").filter((lesson) => {
    try {
      requireShareable(host, lesson);
      return true;
    } catch (error) {
      refused.push({ id: shortId(lesson.id), message: toRefusal(error).message });
    }
  });
  return { lessons, refused };
}

/** Writes an accepted lesson, without its evidence, to a tracked file, and returns that file's path. */
export function shareLesson(host: Host, seen: Lesson): Promise<string> {
  return withDecision(host, "learn share", seen, (lesson) => {
    requireShareable(host, lesson);
    const { id, domain, trigger, action, signal, reviewerProfile, provenance } = lesson;
    const path = sharedLessonPath(host.roots, id);
    const before = readConfig(host.system, path, { schema: sharedLessonSchema });
    // The same text again would only make a diff.
    if (before && textDigest(before) === textDigest(lesson)) return path;
    const shared: SharedLesson = {
      ...before,
      schemaVersion: 1,
      id,
      domain,
      trigger,
      action,
      ...guardFields(lesson),
      extractor: provenance.extractor,
      signal,
      reviewerProfile: reviewerProfile ?? undefined,
      sharedAt: host.now().toISOString(),
    };
    writeRecord(host.system, path, shared);
    logDecision(host, "share", lesson, textDigest(lesson));
    return path;
  });
}

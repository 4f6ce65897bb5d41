import type { Lesson } from "../../knowledge/lesson.ts";
import { eraseSentence } from "../../knowledge/own_words.ts";
import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { readLessons, saveLesson, withLearnLock } from "../records/store.ts";

function overdue(host: Host, scope: Scope, agedAt: Date, only: (lesson: Lesson) => boolean): Lesson[] {
  return readLessons(host, scope).lessons.filter(only).filter(({ status, ttl }) =>
    status === "candidate" && ttl && Date.parse(ttl.expiresAt) <= agedAt.getTime()
  );
}

/** Expires the candidates that nobody decided about in time. Their records stay, so old evidence is known. */
export async function expireCandidates(
  host: Host,
  scope: Scope,
  agedAt: Date,
  dryRun: boolean,
  only: (lesson: Lesson) => boolean = () => true,
): Promise<Lesson[]> {
  const due = overdue(host, scope, agedAt, only);
  if (dryRun || due.length === 0) return due;
  return await withLearnLock(host, scope, () => {
    const stillDue = overdue(host, scope, agedAt, only);
    for (const lesson of stillDue) {
      saveLesson(host, { ...eraseSentence(lesson), status: "expired", ttl: undefined });
    }
    return stillDue;
  });
}

// A lesson that a person states at their terminal. Unlike an agent, they may bring back what they once turned down.
import type { Lesson } from "../../knowledge/lesson.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { visibleLessons } from "../records/find.ts";
import { readLesson, saveLesson, withLearnLock } from "../records/store.ts";
import { type Statement, statementCandidate, statementId } from "./candidate.ts";
import { requireTeachable } from "./wording.ts";

/** The accepted record with this very text, or else a candidate that is not stored yet. Only reads. */
export function draftRemembered(host: Host, statement: Statement): Lesson {
  requireTeachable(statement);
  const { lessons, unreadable } = visibleLessons(host, [statement.scope]);
  const same = lessons.filter((lesson) => textDigest(lesson) === textDigest(statement));
  const accepted = same.find(({ status }) => status === "accepted");
  if (accepted) return accepted;
  if (same[0]) return statementCandidate(host, same[0].id, statement);
  // A lesson keeps its id when it is edited, so the id of this text may now be another lesson's.
  const taken = new Set([...lessons, ...unreadable].map(({ id }) => id));
  let attempt = 0;
  while (taken.has(statementId(statement, attempt))) attempt++;
  return statementCandidate(host, statementId(statement, attempt), statement);
}

/** Stores the draft, so that it can be accepted. An earlier record of it keeps its evidence. */
export function saveRemembered(host: Host, draft: Lesson): Promise<void> {
  requireConsent(host, "remember");
  return withLearnLock(host, draft.scope, () => {
    const stored = readLesson(host, draft.scope, draft.id);
    if (!stored) return saveLesson(host, draft);
    // Another terminal came first. Accepting says so.
    if (stored.status === "accepted" || textDigest(stored) !== textDigest(draft)) return;
    const { status, ttl, provenance, updatedAt } = draft;
    const evidence = [...stored.evidence, ...draft.evidence];
    saveLesson(host, { ...stored, status, ttl, provenance, updatedAt, evidence });
  });
}

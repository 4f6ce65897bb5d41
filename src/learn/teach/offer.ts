// Stores a statement as a candidate, for callers that may not be a person. It changes no decided lesson.
import type { Lesson } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { findTaughtSource } from "../../knowledge/taught.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { comparableWording, nearDuplicates } from "../candidates/duplicates.ts";
import { visibleLessons } from "../records/find.ts";
import { saveLesson, withLearnLock } from "../records/store.ts";
import { type Statement, statementCandidate, statementId } from "./candidate.ts";
import { requireTeachable } from "./wording.ts";

/** So that an agent in a loop cannot bury what else waits. */
export const MAX_WAITING_PROPOSALS = 20;

export interface Offered {
  lesson: Lesson;
  /** False if `lesson` said this already, whatever its status. */
  created: boolean;
}

function findTwin(lessons: readonly Lesson[], text: LessonText): Lesson | undefined {
  const compare = ({ trigger, action }: LessonText) =>
    comparableWording({ trigger, action, domain: "other" });
  const [id, wording] = [statementId(text), compare(text)];
  // A match with a sentence from the person's prompts would tell the caller what they typed.
  const known = lessons.filter((it) => it.status === "accepted" || !isFromPrompts(it))
    .filter(({ status }) => status !== "expired");
  return known.find((it) => it.id === id) ?? known.find((it) => nearDuplicates(compare(it), wording));
}

function requireRoom(lessons: readonly Lesson[]): void {
  const waiting = lessons.filter((it) =>
    it.status === "candidate" && findTaughtSource(it) === "agent-proposal"
  );
  if (waiting.length < MAX_WAITING_PROPOSALS) return;
  throw new Refusal(
    "too-many-proposals",
    `${waiting.length} lessons that agents proposed wait already`,
    "Nothing was stored. A person has to decide on some first, in `keryx learn review`.",
  );
}

/** Writes the scope's learning folder, under its lock. */
export function offerLesson(host: Host, statement: Statement): Promise<Offered> {
  requireTeachable(statement);
  return withLearnLock(host, statement.scope, () => {
    const { lessons, unreadable } = visibleLessons(host, [statement.scope]);
    const twin = findTwin(lessons, statement);
    if (twin) return { lesson: twin, created: false };
    const id = statementId(statement);
    const damaged = unreadable.find((file) => file.id === id);
    if (damaged) throw damaged.refusal;
    if (statement.source === "agent-proposal") requireRoom(lessons);
    const lesson = statementCandidate(host, id, statement);
    saveLesson(host, lesson);
    return { lesson, created: true };
  });
}

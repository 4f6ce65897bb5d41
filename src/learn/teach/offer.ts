// Stores statements as candidates, for callers that may not be a person. It changes no decided lesson.
import { guardFields } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { findTaughtSource, type TaughtSource } from "../../knowledge/taught.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { memoize } from "../../text/memoize.ts";
import { sortedJson } from "../../text/strings.ts";
import { comparableWording, nearDuplicates } from "../candidates/duplicates.ts";
import { findWeakness } from "../candidates/waiting.ts";
import { visibleLessons } from "../records/find.ts";
import { saveLesson, withLearnLock } from "../records/store.ts";
import { type Statement, statementCandidate, statementId } from "./candidate.ts";
import { requireTeachable } from "./wording.ts";

/** How many of a source's candidates may wait, so that an agent in a loop cannot bury the others. */
const MAX_WAITING: Record<TaughtSource, number> = {
  remember: Infinity,
  "agent-proposal": 20,
  "agent-memory": 100,
};

interface Offered {
  lesson: Lesson;
  /** False if `lesson` said this already, whatever its status. */
  created: boolean;
}

/** Whether a statement that repeats this lesson needs no record of its own. */
function standsInFor(lesson: Lesson): boolean {
  if (lesson.status === "accepted") return true;
  // A match with a sentence from the person's prompts would tell the caller what they typed.
  if (lesson.status === "expired" || isFromPrompts(lesson)) return false;
  return lesson.status !== "candidate" || !findWeakness(lesson);
}

/** Holds the scope's lock while `use` offers any number of statements. Each offer may be refused. */
export function withOffers<T>(
  host: Host,
  scope: Scope,
  use: (offer: (statement: Statement) => Offered) => T,
): Promise<T> {
  const wording = memoize((action: string) => comparableWording({ trigger: "", action, domain: "other" }));
  // Part by part: the words of a common situation would make two short actions look alike.
  const repeats = (a: LessonText, b: LessonText) =>
    (!b.condition || sortedJson(guardFields(a)) === sortedJson(guardFields(b))) &&
    nearDuplicates(wording(a.action), wording(b.action)) &&
    nearDuplicates(wording(a.trigger), wording(b.trigger));
  return withLearnLock(host, scope, () => {
    const { lessons, unreadable } = visibleLessons(host, [scope]);
    const known = lessons.filter(standsInFor);
    return use((statement) => {
      requireTeachable(statement);
      const id = statementId(statement);
      const twin = known.find((it) => it.id === id) ?? known.find((it) => repeats(it, statement));
      if (twin) return { lesson: twin, created: false };
      const damaged = unreadable.find((file) => file.id === id);
      if (damaged) throw damaged.refusal;
      requireRoom(known, statement.source);
      const lesson = statementCandidate(host, id, statement);
      saveLesson(host, lesson);
      known.push(lesson);
      return { lesson, created: true };
    });
  });
}

function requireRoom(lessons: readonly Lesson[], source: TaughtSource): void {
  const waiting = lessons.filter((it) => it.status === "candidate" && findTaughtSource(it) === source);
  if (waiting.length < MAX_WAITING[source]) return;
  throw new Refusal(
    "too-many-proposals",
    `${waiting.length} candidates of this kind wait already`,
    "A person has to decide on some first, in `keryx inbox`.",
  );
}

export function offerLesson(host: Host, statement: Statement): Promise<Offered> {
  return withOffers(host, statement.scope, (offer) => offer(statement));
}

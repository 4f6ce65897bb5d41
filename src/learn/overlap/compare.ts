// Whether a lesson contradicts or repeats another. It only warns, and errs towards silence.
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { similarity } from "../../text/similarity.ts";
import { searchTerms } from "../../text/terms.ts";
import { comparableWording, nearDuplicates } from "../candidates/duplicates.ts";
import { contentTerms, findOpposed, isSubset, readStances, type Stance } from "./stance.ts";

export type Relation = "contradicts" | "repeats";

const GENERAL = new Set(
  searchTerms("working editing writing changing file code task anything whenever while"),
);
const MIN_SITUATION_SIMILARITY = 0.7;
/** A code span, a path or a proper name. */
const NAME = /`|\w[./]\w|\w\/|(?<=\s)[A-Z]/;

function situationTerms(trigger: string): Set<string> {
  return new Set([...contentTerms(trigger)].filter((term) => !GENERAL.has(term)));
}

/** One situation includes the other, or they are nearly the same. */
function situationsMeet(a: string, b: string): boolean {
  const [ours, theirs] = [situationTerms(a), situationTerms(b)];
  if (isSubset(ours, theirs) || isSubset(theirs, ours)) return true;
  return !areSetApart(a, b) && similarity(ours, theirs) >= MIN_SITUATION_SIMILARITY;
}

/** Each names a thing of its own, or they begin alike and then part: "When editing tests", "When editing docs". */
function areSetApart(a: string, b: string): boolean {
  const start = (trigger: string) => trigger.toLowerCase().split(" ", 2).join(" ");
  return (NAME.test(a) && NAME.test(b)) || start(a) === start(b) || !/^when/i.test(a) || !/^when/i.test(b);
}

function includesAll(whole: readonly Stance[], part: readonly Stance[]): boolean {
  const terms = ({ subject, within }: Stance) => new Set([...subject, ...within]);
  return part.length > 0 &&
    part.every((stance) =>
      whole.some((it) => it.isAgainst === stance.isAgainst && similarity(terms(it), terms(stance)) === 1)
    );
}

/** How the new lesson stands to one that is accepted. */
export function compareLessons(lesson: LessonText, accepted: LessonText): Relation | undefined {
  const [ours, theirs] = [readStances(lesson.action), readStances(accepted.action)];
  const meet = situationsMeet(lesson.trigger, accepted.trigger);
  const opposed = findOpposed(ours, theirs);
  // "X, not Y" beside "Y, not X" is worth a warning even if the situations are worded differently.
  const isReversed = new Set(opposed.map(({ isAgainst }) => isAgainst)).size === 2;
  if (meet ? opposed.length > 0 : isReversed && !areSetApart(lesson.trigger, accepted.trigger)) {
    return "contradicts";
  }
  if (!meet) return undefined;
  const wording = ({ trigger, action }: LessonText) =>
    comparableWording({ trigger, action, domain: "other" });
  const repeats = includesAll(theirs, ours) || includesAll(ours, theirs) ||
    nearDuplicates(wording(lesson), wording(accepted));
  return repeats ? "repeats" : undefined;
}

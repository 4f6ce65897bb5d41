// Which candidates wait for a person, and in what order.
import type { Lesson } from "../../knowledge/lesson.ts";
import { findTaughtSource } from "../../knowledge/taught.ts";
import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { compareText } from "../../text/strings.ts";
import { acceptanceChecker } from "../decisions/checks.ts";
import { visibleLessons } from "../records/find.ts";
import type { Unreadable } from "../records/store.ts";
import { costBasis, weighCost } from "./cost.ts";

const CONCRETE = 0.5;
/** For a record whose signal gave no figure. */
const DEFAULT_USEFULNESS = 0.7;
/** Someone's acceptance weighs as much as a mistake in three sessions. */
const VOUCHED_COST = 3;
/** These rest on what a person or a model stated, and not on what recurs. */
const NEEDS_NO_REPEAT = ["stated-rule", "obeyed-correction", "reviewer-comment", "model-extractor"];

export type Weakness = "one-off" | "no-concrete-action" | "contradicted";

export function countEvidence({ evidence }: Lesson): { reinforcements: number; contradictions: number } {
  const reinforcements = evidence.filter(({ kind }) => kind === "reinforcement").length;
  return { reinforcements, contradictions: evidence.length - reinforcements };
}

/** Someone has accepted it before: a teammate, a bundle's author, or the user in other projects. */
function vouchedFor({ scope, provenance }: Lesson): boolean {
  return scope === "user" || provenance.sharedIn !== undefined || provenance.importedFrom !== undefined;
}

export function isLintLesson(lesson: Lesson): boolean {
  return costBasis(lesson) === "findings";
}

function usefulness(lesson: Lesson): number {
  if (vouchedFor(lesson)) return 1;
  const stated = lesson.signal?.usefulness ?? DEFAULT_USEFULNESS;
  // Release 1.0.0 gave these figures to lessons that name a file or quote a message, and no action.
  const wasOverrated = lesson.provenance.extractor === "failing-to-passing-test" ||
    (isLintLesson(lesson) && stated < 0.6);
  return wasOverrated ? Math.min(stated, 0.4) : stated;
}

export function findWeakness(lesson: Lesson): Weakness | undefined {
  if (vouchedFor(lesson) || lesson.status === "accepted" || findTaughtSource(lesson)) return undefined;
  if (lesson.restoredAt) return undefined;
  const { reinforcements, contradictions } = countEvidence(lesson);
  if (usefulness(lesson) < CONCRETE) return "no-concrete-action";
  if (reinforcements < 2 && !NEEDS_NO_REPEAT.includes(lesson.provenance.extractor)) return "one-off";
  return contradictions > reinforcements ? "contradicted" : undefined;
}

/** Lint lessons come last: a linter repeats them by itself. */
export function rankLessons(lessons: readonly Lesson[]): Lesson[] {
  const score = (lesson: Lesson) => {
    const { reinforcements, contradictions } = countEvidence(lesson);
    const cost = weighCost(lesson) + (vouchedFor(lesson) || lesson.status === "accepted" ? VOUCHED_COST : 0);
    return usefulness(lesson) * cost * reinforcements / (reinforcements + contradictions);
  };
  return lessons.map((lesson) => ({ lesson, last: Number(isLintLesson(lesson)), score: score(lesson) }))
    .sort((a, b) =>
      a.last - b.last || b.score - a.score || b.lesson.confidence - a.lesson.confidence ||
      compareText(a.lesson.id, b.lesson.id)
    ).map(({ lesson }) => lesson);
}

export interface WaitingCandidates {
  /** Best first. */
  shown: Lesson[];
  /** The weak ones, unless `all` is set. */
  hidden: Lesson[];
  unreadable: Unreadable[];
}

/** Only reads: both learning folders and the shared lessons. */
export function waitingCandidates(
  host: Host,
  options: { scope?: Scope; all?: boolean } = {},
): WaitingCandidates {
  const { lessons, unreadable } = visibleLessons(host, options.scope && [options.scope]);
  // A lesson that fails verification is not delivered, so it waits like a candidate.
  const doubt = acceptanceChecker(host);
  const candidates = rankLessons(lessons.filter((lesson) => lesson.status === "candidate" || doubt(lesson)));
  const strong = candidates.filter((lesson) => !findWeakness(lesson));
  const weak = candidates.filter(findWeakness);
  return options.all
    ? { shown: [...strong, ...weak], hidden: [], unreadable }
    : { shown: strong, hidden: weak, unreadable };
}

// Which candidates wait for a person, and in what order.
import type { Lesson } from "../../knowledge/lesson.ts";
import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { compareText } from "../../text/strings.ts";
import { doubter } from "../decisions/checks.ts";
import { visibleLessons } from "../records/find.ts";
import type { Unreadable } from "../records/store.ts";

const CONCRETE = 0.5;
/** For a record whose signal gave no figure. */
const DEFAULT_USEFULNESS = 0.7;

export type Weakness = "one-off" | "no-concrete-action" | "contradicted";

export function tally({ evidence }: Lesson): { reinforcements: number; contradictions: number } {
  const reinforcements = evidence.filter(({ kind }) => kind === "reinforcement").length;
  return { reinforcements, contradictions: evidence.length - reinforcements };
}

/** Someone has accepted it before: a teammate, a bundle's author, or the user in other projects. */
function vouchedFor({ scope, provenance }: Lesson): boolean {
  return scope === "user" || provenance.sharedIn !== undefined || provenance.importedFrom !== undefined;
}

function usefulness(lesson: Lesson): number {
  return vouchedFor(lesson) ? 1 : lesson.signal?.usefulness ?? DEFAULT_USEFULNESS;
}

export function weaknessOf(lesson: Lesson): Weakness | undefined {
  if (vouchedFor(lesson) || lesson.status === "accepted") return undefined;
  const { reinforcements, contradictions } = tally(lesson);
  if (usefulness(lesson) < CONCRETE) return "no-concrete-action";
  if (reinforcements < 2) return "one-off";
  return contradictions > reinforcements ? "contradicted" : undefined;
}

export function bestFirst(a: Lesson, b: Lesson): number {
  return usefulness(b) * b.confidence - usefulness(a) * a.confidence ||
    tally(b).reinforcements - tally(a).reinforcements || compareText(a.id, b.id);
}

export interface Waiting {
  /** Best first. */
  shown: Lesson[];
  /** The weak ones, when there are better ones to show and `all` is not set. */
  hidden: Lesson[];
  unreadable: Unreadable[];
}

/** Only reads: both learning folders and the shared lessons. */
export function waitingCandidates(host: Host, options: { scope?: Scope; all?: boolean } = {}): Waiting {
  const { lessons, unreadable } = visibleLessons(host, options.scope && [options.scope]);
  // An acceptance that does not hold is not delivered, so it waits like a candidate.
  const doubt = doubter(host);
  const candidates = lessons.filter((lesson) => lesson.status === "candidate" || doubt(lesson)).sort(
    bestFirst,
  );
  const strong = candidates.filter((lesson) => !weaknessOf(lesson));
  const weak = candidates.filter(weaknessOf);
  return options.all || strong.length === 0
    ? { shown: [...strong, ...weak], hidden: [], unreadable }
    : { shown: strong, hidden: weak, unreadable };
}

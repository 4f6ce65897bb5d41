// What not knowing a lesson has cost, which decides its place in the inbox.
import type { Lesson } from "../../knowledge/lesson.ts";
import { findTaughtSource } from "../../knowledge/taught.ts";
import { count } from "../../text/strings.ts";

/** What a lesson's evidence is a count of. */
type Basis = "failures" | "findings" | "statements" | "uses" | "edits";

const BASES: Record<string, Basis> = {
  "command-correction": "failures",
  "recurring-mistake": "failures",
  "recurring-diagnostic": "findings",
  "repeated-instruction": "statements",
  "stated-rule": "statements",
  "obeyed-correction": "statements",
  "project-commands": "uses",
  "changed-together": "edits",
};

/** The note on evidence from a session that followed an accepted lesson, and so cost nothing. */
export const FOLLOWED = "The lesson was followed";

export interface Cost {
  /** The sessions, comments or reports that show the need for the lesson. */
  sessions: number;
  /** The calls that failed in them, where the evidence is failures. */
  calls: number;
}

/** Undefined for a lesson that came from elsewhere, whose evidence stayed there. */
export function costBasis({ provenance, scope }: Lesson): Basis | undefined {
  return provenance.importedFrom || provenance.sharedIn || scope === "user"
    ? undefined
    : BASES[provenance.extractor];
}

export function countCost({ evidence }: Lesson): Cost {
  const items = evidence.filter(({ kind, note }) => kind === "reinforcement" && note !== FOLLOWED);
  const calls = items.reduce((sum, { calls = 1 }) => sum + calls, 0);
  return { sessions: items.length, calls };
}

/** The unit is about one failed call. A person's time counts for more, and mere use for much less. */
export function weighCost(lesson: Lesson): number {
  const { sessions, calls } = countCost(lesson);
  const weights = {
    failures: (sessions + calls) / 2,
    findings: (sessions + calls) / 2,
    statements: 2 + sessions,
    uses: 3 + Math.sqrt(sessions),
    edits: 1.5 * Math.sqrt(sessions),
  };
  const basis = costBasis(lesson);
  if (findTaughtSource(lesson)) return weights.statements;
  return basis ? weights[basis] : Math.sqrt(sessions);
}

/** Such as "63 failed calls in 44 sessions". Undefined where the evidence is not sessions. */
export function describeCost(lesson: Lesson): string | undefined {
  const { sessions, calls } = countCost(lesson);
  const texts = {
    failures: count(calls, "failed call"),
    findings: `reported ${count(calls, "time")}`,
    statements: "you said this",
    uses: "used",
    edits: "changed together",
  };
  const basis = costBasis(lesson);
  return basis && `${texts[basis]} in ${count(sessions, "session")}`;
}

// How a lesson looks at 80 columns.
import { describeGuard, type Guard } from "../../knowledge/condition.ts";
import type { Evidence, Lesson } from "../../knowledge/lesson.ts";
import { findTaughtSource, TAUGHT_SOURCES } from "../../knowledge/taught.ts";
import { describeCost } from "../../learn/candidates/cost.ts";
import { countEvidence, findWeakness } from "../../learn/candidates/waiting.ts";
import { toConfidenceLevel } from "../../learn/confidence.ts";
import { ACCEPTANCE_PROBLEMS, acceptanceChecker } from "../../learn/decisions/checks.ts";
import { shortId } from "../../learn/records/find.ts";
import { OTHER_CLONE } from "../../learn/records/shared.ts";
import type { Replay } from "../../learn/replay/replay.ts";
import { visiblePastCalls } from "../../learn/replay/upgrade.ts";
import type { Store } from "../../store/host.ts";
import { bold, cyan, dim, wrap, yellow } from "../../terminal/output.ts";
import { collapse, count, oneLine } from "../../text/strings.ts";

const WEAKNESS = {
  "one-off": "seen only once",
  "no-concrete-action": "of little use as written",
  contradicted: "mostly contradicted",
} as const;

const UNITS: Partial<Record<Evidence["sourceType"], string>> = {
  health: "report",
  "reviewer-comment": "comment",
  review: "acceptance",
};

function describeOrigin({ scope, provenance }: Lesson): string {
  if (provenance.sharedIn === OTHER_CLONE) return "from your other clone";
  if (provenance.sharedIn) return "shared by a teammate";
  if (provenance.importedFrom) return `from the bundle ${provenance.importedFrom.bundleId}`;
  return scope === "user" ? "user scope" : provenance.extractor;
}

function describeFacts(lesson: Lesson): string {
  const taught = findTaughtSource(lesson);
  const status = lesson.status !== "candidate" && lesson.status;
  // Sessions and confidence say nothing of a lesson that was stated once.
  if (taught && lesson.evidence.length === 1) {
    const facts = [TAUGHT_SOURCES[taught], lesson.scope === "user" && "user scope", status];
    return facts.filter(Boolean).join(" · ");
  }
  const { reinforcements, contradictions } = countEvidence(lesson);
  const weakness = lesson.status === "candidate" ? findWeakness(lesson) : undefined;
  const cost = describeCost(lesson) ??
    count(reinforcements, UNITS[lesson.evidence.at(-1)!.sourceType] ?? "session");
  return [
    cost + (contradictions ? `, ${contradictions} against` : ""),
    `confidence ${lesson.confidence.toFixed(2)} (${toConfidenceLevel(lesson.confidence)})`,
    lesson.needsWording ? "open question" : describeOrigin(lesson),
    lesson.reviewerProfile?.reviewerId,
    status,
    weakness && `weak: ${WEAKNESS[weakness]}`,
  ].filter(Boolean).join(" · ");
}

function evidenceLine({ kind, observedAt, note, sourceRef }: Evidence, whole: boolean): string {
  const head = `  ${kind === "reinforcement" ? "+" : "-"} ${observedAt.slice(0, 10)} `;
  if (!whole) return head + oneLine(note ?? sourceRef, 80 - head.length);
  const indent = " ".repeat(head.length);
  return head +
    [note, sourceRef].flatMap((text) => text ? wrap(collapse(text), indent) : []).join("\n").trimStart();
}

/** The newest items, with room kept for the newest one against the lesson. */
function sampleEvidence(evidence: readonly Evidence[], limit: number): Evidence[] {
  const newest = evidence.toReversed().slice(0, limit);
  const against = evidence.findLast(({ kind }) => kind === "contradiction");
  return !against || newest.includes(against) ? newest : [...newest.slice(0, -1), against];
}

export function describeReplay({ condition, mode }: Guard, { stopped, hindered, goodCalls }: Replay): string {
  const [failed, good] = [count(stopped, "failed call"), `${hindered} of ${count(goodCalls, "good call")}`];
  return mode === "stop" || mode === "block"
    ? `Replay: would have stopped ${failed}, and hindered ${good}`
    : condition?.errors
    ? `Replay: would have answered ${failed}, and hindered ${good}`
    : `Replay: matches ${failed}; a stop would have hindered ${good}`;
}

function guardLines(store: Store, lesson: Lesson): string[] {
  if (!lesson.condition) return [];
  const replay = visiblePastCalls(store).replay(lesson);
  const hasHistory = replay.failedCalls + replay.goodCalls > 0;
  return [...describeGuard(lesson), ...hasHistory ? [describeReplay(lesson, replay)] : []];
}

/** The text is never cut, since a decision covers all of it. Without a limit, all evidence shows whole. */
export function lessonCard(store: Store, lesson: Lesson, evidenceLimit = Infinity): string {
  const shown = sampleEvidence(lesson.evidence, evidenceLimit);
  const more = lesson.evidence.length - shown.length;
  const problem = acceptanceChecker(store)(lesson);
  const indent = (text: string) => wrap(text, "  ");
  return [
    bold(wrap(collapse(lesson.trigger))),
    indent(collapse(lesson.action)),
    ...(lesson.suggestedAction ? [indent(`The model suggests: ${collapse(lesson.suggestedAction)}`)] : []),
    "",
    ...guardLines(store, lesson).map(indent),
    ...(problem
      ? [yellow(indent(`Not delivered until you accept it again, since ${ACCEPTANCE_PROBLEMS[problem]}.`))]
      : []),
    dim(indent(describeFacts(lesson))),
    ...shown.map((item) => dim(evidenceLine(item, evidenceLimit === Infinity))),
    ...(more > 0 ? [dim(`  and ${more} more`)] : []),
    `  ${cyan(lesson.id)}`,
  ].join("\n");
}

/** Several lessons that one key decides, each with its whole text. */
export function lessonGroupCard(lessons: readonly Lesson[], what: string): string {
  const entries = lessons.map((lesson) => {
    const note = dim(`· ${describeCost(lesson) ?? shortId(lesson.id)}`);
    const lines = [collapse(lesson.action), ...describeGuard(lesson)].map((line) => wrap(line, "    "));
    return [wrap(`${collapse(lesson.trigger)} ${note}`, "  "), ...lines].join("\n");
  });
  return [bold(`${lessons.length} ${what}`), ...entries].join("\n\n");
}

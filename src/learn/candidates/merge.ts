import type { Lesson } from "../../knowledge/lesson.ts";
import { MAX_TEXT, MIN_TEXT } from "../../knowledge/lesson_text.ts";
import { scanText } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import type { Refusal } from "../../refusal.ts";
import { collapse, oneLine } from "../../text/strings.ts";
import { applyDecay } from "../confidence.ts";
import { renewOverflow } from "../delivery/overflow.ts";
import { renewGuardIndex } from "../guard/conditions.ts";
import { type Lessons, readLessons, saveLesson, withLearnLock } from "../records/store.ts";
import { LessonMatcher } from "./matcher.ts";
import type { Draft, DraftEvidence, FollowUp } from "./draft.ts";
import { freshEvidence, revisedEvidence } from "./evidence.ts";
import {
  acceptsEvidence,
  createCandidate,
  withDraftWording,
  withEvidence,
  withRevisedEvidence,
} from "./apply_draft.ts";
import { readInstructions } from "./instructions.ts";

/** The lists hold lesson ids. */
export interface MergeReport {
  created: string[];
  reinforced: string[];
  contradicted: string[];
  skippedDecided: string[];
  refused: { signal: string; categories: string[] }[];
  decayed: string[];
  /** How many drafts each signal gave. */
  signals: Record<string, number>;
  /** Damaged records, which are left as they are. */
  unreadable: Refusal[];
}

/** All that one run has seen of one lesson. */
interface Finding {
  /** The wording to use: that of the most useful draft. */
  draft?: Draft;
  evidence: DraftEvidence[];
}

/** Scans before cutting to length, so that a secret across the cut is caught. */
function findObjections({ trigger, action, key, pattern, suggestedAction = "" }: Draft): string[] {
  const texts = [collapse(trigger), collapse(action)];
  if (texts.some((text) => text.length < MIN_TEXT)) return ["too-short"];
  const findings = [...texts, suggestedAction, JSON.stringify([key, pattern])].flatMap((text) =>
    scanText(text)
  );
  // What was redacted on the way in held a secret, and must not become a lesson even so.
  const redacted = [...texts.join().matchAll(/\[redacted:([a-z-]+)\]/g)].map((match) => match[1]!);
  return [...new Set([...findings.map(({ category }) => category), ...redacted])];
}

function groupByLesson(
  lessons: Lesson[],
  drafts: Iterable<Draft | FollowUp>,
  report: MergeReport,
): Map<string, Finding> {
  const matcher = new LessonMatcher(lessons);
  const findings = new Map<string, Finding>();
  const add = (id: string, evidence: readonly DraftEvidence[], draft?: Draft) => {
    const finding = findings.get(id) ?? { evidence: [] };
    for (const item of evidence) finding.evidence.push(item);
    if (draft && (draft.suggestedAction || draft.usefulness > (finding.draft?.usefulness ?? -1))) {
      finding.draft = draft;
    }
    findings.set(id, finding);
  };
  for (const given of drafts) {
    const { signal, evidence } = given;
    report.signals[signal] = (report.signals[signal] ?? 0) + 1;
    if ("lessonId" in given) {
      add(given.lessonId, evidence);
      continue;
    }
    const categories = findObjections(given);
    if (categories.length > 0) {
      report.refused.push({ signal, categories });
      continue;
    }
    const draft = {
      ...given,
      trigger: oneLine(given.trigger, MAX_TEXT),
      action: oneLine(given.action, MAX_TEXT),
    };
    add(matcher.place(draft), evidence, draft);
  }
  return findings;
}

/** Decays the project's records and folds the drafts into them. Pure: it returns the records to save. */
export function planMerge(
  { lessons, unreadable }: Lessons,
  drafts: Iterable<Draft | FollowUp>,
  project: Lesson["project"],
  now: Date,
  agedAt = now,
): { changed: Lesson[]; report: MergeReport } {
  const report: MergeReport = {
    created: [],
    reinforced: [],
    contradicted: [],
    skippedDecided: [],
    refused: [],
    decayed: [],
    signals: {},
    unreadable: unreadable.map(({ refusal }) => refusal),
  };
  const stored = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  const changed = new Map<string, Lesson>();
  for (const lesson of lessons) {
    const next = lesson.status === "candidate" || lesson.status === "accepted"
      ? applyDecay(lesson, agedAt)
      : lesson;
    if (next === lesson) continue;
    changed.set(lesson.id, next);
    report.decayed.push(lesson.id);
  }

  for (const [id, { draft, evidence }] of groupByLesson(lessons, drafts, report)) {
    if (unreadable.some((file) => file.id === id)) continue;
    let lesson = changed.get(id) ?? stored.get(id);
    // A reviewer can be given a profile after their comments were first extracted.
    if (lesson && !lesson.reviewerProfile && draft?.reviewerProfile) {
      changed.set(id, lesson = { ...lesson, reviewerProfile: draft.reviewerProfile });
    }
    const fresh = freshEvidence(lesson?.evidence ?? [], evidence);
    if (!lesson) {
      const created = draft && createCandidate(id, draft, fresh, project, now);
      if (!created) continue;
      changed.set(id, created);
      report.created.push(id);
    } else if (!acceptsEvidence(lesson, fresh)) report.skippedDecided.push(id);
    else {
      const revised = withRevisedEvidence(lesson, revisedEvidence(lesson.evidence, evidence), draft);
      const grown = fresh.length > 0 ? withEvidence(revised, fresh, now) : revised;
      const next = draft ? withDraftWording(grown, draft) : grown;
      if (JSON.stringify(next) !== JSON.stringify(lesson)) changed.set(id, next);
      if (fresh.some(({ kind }) => kind === "reinforcement")) report.reinforced.push(id);
      if (fresh.some(({ kind }) => kind === "contradiction")) report.contradicted.push(id);
    }
  }
  return { changed: [...changed.values()], report };
}

/** Writes candidates and evidence, never a decision. Takes the project's lock. Running it twice adds nothing. */
export function mergeDrafts(
  host: Host,
  drafts: Iterable<Draft | FollowUp>,
  agedAt = host.now(),
  onSaved?: (lessons: Lesson[]) => void,
): Promise<MergeReport> {
  const instructions = readInstructions(host);
  const weighed = [...drafts].map((it) =>
    "lessonId" in it || !instructions.says(it) ? it : { ...it, isNoise: true }
  );
  return withLearnLock(host, "project", () => {
    const stored = readLessons(host, "project");
    const { changed, report } = planMerge(stored, weighed, { ...host.project }, host.now(), agedAt);
    for (const lesson of changed) saveLesson(host, lesson);
    onSaved?.([...new Map([...stored.lessons, ...changed].map((it) => [it.id, it])).values()]);
    renewOverflow(host);
    renewGuardIndex(host, "project");
    return report;
  });
}

// health-regression: the same finding, for the same skill, in two or more snapshots.
import type { LessonText } from "../../knowledge/lesson_text.ts";
import type { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { healthHistoryDir } from "../../store/layout.ts";
import { oneLine } from "../../text/strings.ts";
import { commonTemplate } from "../../text/template.ts";
import type { Draft } from "../candidates/draft.ts";
import { readFolder } from "../records/folder.ts";
import { findAdvice } from "../signals/diagnostic/advice.ts";
import { type Finding, NEWEST_SNAPSHOTS, snapshotSchema, WHOLE_PROJECT } from "./snapshot.ts";

const MIN_SNAPSHOTS = 2;
const FILES_NAMED = 3;
const MESSAGES_COMPARED = 60;

interface Occurrence {
  finding: Finding;
  snapshot: string;
  index: number;
  at: string;
}

const findingSkill = (finding: Finding) => finding.scope?.skill || WHOLE_PROJECT;

function findingKey(finding: Finding): string {
  const { kind, message, file } = finding;
  return JSON.stringify([findingSkill(finding), message, kind === "coverage" && file]);
}

/** All the messages of one rule make one lesson, and so do all the files that lack coverage. */
function lessonKey(finding: Finding): string {
  return JSON.stringify([findingSkill(finding), finding.tool, finding.rule ?? finding.message]);
}

function wordFindings(findings: readonly Finding[]): LessonText & { usefulness: number } {
  const { kind, tool = "the linter", rule, suggestedAction, message } = findings[0]!;
  const skill = findingSkill(findings[0]!);
  const changing = `When changing ${skill === WHOLE_PROJECT ? "code" : skill}`;
  const quoted = `"${oneLine(message, 200)}"`;
  if (kind === "coverage") {
    const files = [...new Set(findings.map(({ file }) => file))];
    const named = files.slice(0, FILES_NAMED).join(", ") + (files.length > FILES_NAMED ? " and others" : "");
    const action = `Add tests with the change. ${message} in ${named}.`;
    return { trigger: `${changing} that has few tests`, action, usefulness: 0.5 };
  }
  if (kind === "test" && rule) {
    const action = "Run that test before you finish, since it has failed in several recorded runs.";
    return { trigger: `${changing} that the test "${oneLine(rule, 200)}" covers`, action, usefulness: 0.55 };
  }
  const trigger = rule
    ? `${changing} that ${tool} checks for ${rule}`
    : `${changing} that can cause ${quoted}`;
  if (suggestedAction && findings.every((other) => other.suggestedAction === suggestedAction)) {
    return { trigger, action: suggestedAction, usefulness: 0.75 };
  }
  const messages = findings.slice(0, MESSAGES_COMPARED).map(({ message }) => message);
  const advice = findAdvice(commonTemplate(messages));
  if (advice) {
    const action = `${advice.text}${advice.complete ? "" : ` (${tool}: ${quoted})`}.`;
    return { trigger, action, usefulness: 0.7 };
  }
  return { trigger, action: `${tool} reports ${quoted}, and does not say what to do.`, usefulness: 0.3 };
}

function buildDraft([key, occurrences]: [string, Occurrence[]]): Draft {
  const bySnapshot = new Map(occurrences.map((occurrence) => [occurrence.snapshot, occurrence]));
  return {
    signal: "health-regression",
    domain: "tooling",
    key,
    minSessions: MIN_SNAPSHOTS,
    ...wordFindings(occurrences.map(({ finding }) => finding)),
    evidence: [...bySnapshot.values()].map(({ finding, snapshot, index, at }) => ({
      sourceType: "health",
      sourceRef: `health/history/${snapshot}#finding-${index}`,
      sessionId: snapshot,
      observedAt: at,
      note: finding.file ? `${finding.file}: ${finding.message}` : finding.message,
    })),
  };
}

/** Reads the newest snapshots. A damaged one is passed to `skip`. */
export function healthRegressionDrafts(
  host: Host,
  since: string | undefined,
  skip: (why: Refusal) => void,
): Draft[] {
  const snapshots = readFolder(host, healthHistoryDir(host.roots), snapshotSchema, skip, NEWEST_SNAPSHOTS);
  const occurrences = snapshots.filter(([, { generatedAt }]) => generatedAt >= (since ?? ""))
    .flatMap(([snapshot, { generatedAt: at, findings }]) =>
      findings.map((finding, index) => ({ finding, snapshot, index, at }))
    );
  const recurring = [...Map.groupBy(occurrences, ({ finding }) => findingKey(finding)).values()]
    .filter((group) => new Set(group.map(({ snapshot }) => snapshot)).size >= MIN_SNAPSHOTS);
  return [...Map.groupBy(recurring.flat(), ({ finding }) => lessonKey(finding))].map(buildDraft);
}

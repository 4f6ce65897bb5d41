// What one run of a project's checks complained of.
import * as z from "zod";
import { timestamp } from "../../knowledge/lesson.ts";
import { randomHex } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { healthHistoryDir } from "../../store/layout.ts";
import { writeRecord } from "../../store/records.ts";
import { clip, collapse } from "../../text/strings.ts";
import { factText, findPlaces, SCANNED_CHARS, storedPath } from "../capture/privacy.ts";
import type { ReportIssue } from "./report.ts";

export const WHOLE_PROJECT = "project";
/** How many the signal reads, and so how many are kept. */
export const NEWEST_SNAPSHOTS = 30;
const MAX_FINDINGS = 2000;
/** Snapshots that another program wrote have other names, and are not ours to delete. */
const OWN_NAME = /^\d{4}-[\dT-]+Z-[0-9a-f]{4}\.json$/;

const findingSchema = z.looseObject({
  message: z.string(),
  suggestedAction: z.string().nullish(),
  scope: z.looseObject({ skill: z.string().nullish() }).nullish(),
  kind: z.string().optional(),
  tool: z.string().optional(),
  rule: z.string().optional(),
  file: z.string().nullish(),
});

export const snapshotSchema = z.looseObject({
  schemaVersion: z.number().optional(),
  generatedAt: timestamp,
  findings: z.array(findingSchema),
});

export type Finding = z.infer<typeof findingSchema>;

/** Undefined if the scanner objects to the message. Another part that it objects to is only left out. */
function toFinding({ roots }: Host, issue: ReportIssue, skill: string): Finding | undefined {
  const places = findPlaces(roots);
  const clean = (text?: string) =>
    text && factText(collapse(clip(text, SCANNED_CHARS)), places, undefined, 300);
  const { kind, tool, rule, file, suggestedAction } = issue;
  const message = clean(issue.message);
  if (!message) return undefined;
  return {
    message,
    suggestedAction: clean(suggestedAction),
    scope: { skill },
    kind,
    tool: clean(tool),
    rule: clean(rule),
    file: clean(file && storedPath(file, roots.project, places)),
  };
}

interface RecordedSnapshot {
  path: string;
  findings: number;
  /** Left out by the scanner. */
  refused: number;
  /** Left out because the snapshot was full. */
  overLimit: number;
}

function dropOldest({ system, roots }: Host): void {
  const dir = healthHistoryDir(roots);
  const own = system.list(dir).filter(({ name, kind }) => kind === "file" && OWN_NAME.test(name));
  for (const { name } of own.slice(0, -NEWEST_SNAPSHOTS)) system.remove(`${dir}/${name}`);
}

/** Writes one snapshot. A lint message counts once, in however many files it stands. */
export function recordSnapshot(
  host: Host,
  issues: readonly ReportIssue[],
  skill = WHOLE_PROJECT,
): RecordedSnapshot {
  const issueKey = ({ kind, tool, rule, message, file }: ReportIssue) =>
    JSON.stringify([tool, rule, message, kind === "coverage" && file]);
  const distinct = [...new Map(issues.map((issue) => [issueKey(issue), issue])).values()];
  const kept = distinct.slice(0, MAX_FINDINGS);
  const findings = kept.flatMap((issue) => toFinding(host, issue, skill) ?? []);
  const generatedAt = host.now().toISOString();
  const path = `${healthHistoryDir(host.roots)}/${generatedAt.replace(/[:.]/g, "-")}-${randomHex(2)}.json`;
  writeRecord(host.system, path, { schemaVersion: 1, generatedAt, findings });
  dropOldest(host);
  return {
    path,
    findings: findings.length,
    refused: kept.length - findings.length,
    overLimit: distinct.length - kept.length,
  };
}

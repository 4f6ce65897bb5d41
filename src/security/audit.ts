// The audit's entry point. It works on bytes in memory, so what was judged is what gets written.
import { sha256 } from "../store/digest.ts";
import { Refusal } from "../refusal.ts";
import { collapse, compareText, oneLine } from "../text/strings.ts";
import type { Baseline } from "./audit/baseline.ts";
import { inspectFile } from "./audit/file.ts";
import {
  type AuditFile,
  type AuditFinding,
  type AuditReport,
  blocks,
  type Hit,
  hitSeverity,
  SEVERITIES,
  type Surface,
} from "./audit/finding.ts";
import { redactSecrets } from "./scan.ts";

export { type AuditFile, type AuditFinding, type AuditReport, blocks };

export interface AuditOptions {
  /** Reported on every finding. By default each file's own, by its path. */
  surface?: Surface;
  baseline?: Baseline;
}

/** The same file has the same name in a bundle, in a store and in a client's folder. */
function portablePath(path: string): string {
  return /(?:^|\/)((?:(?:project-)?skills|rules|agents|memory)\/.*)/.exec(path)?.[1] ??
    path.replace(/^(?:.*\/)?\.(?:metaproject|keryx)\//, "");
}

function formatEvidence(text: string): string {
  const spell = (run: string) =>
    `<U+${run.codePointAt(0)!.toString(16).toUpperCase()}${run.length > 2 ? "…" : ""}>`;
  return oneLine(redactSecrets(text.slice(0, 20_000)).replace(/\p{Cf}+/gu, spell), 240);
}

function toFinding(hit: Hit, path: string, surface: Surface, baseline?: Baseline): AuditFinding {
  const id = sha256([hit.check, portablePath(path), collapse(hit.text)].join("\n")).slice(0, 16);
  return {
    id,
    surface,
    check: hit.check,
    severity: hitSeverity(hit),
    confidence: hit.severity === "low" ? 0.3 : hit.severity === "medium" ? 0.5 : 0.9,
    path,
    location: { line: hit.line },
    message: hit.message,
    evidence: formatEvidence(hit.shown ?? hit.text),
    suppressed: baseline?.allowed.has(id) ?? false,
    allowCommand: `keryx security allow ${id}${baseline?.userOnly ? " --scope user" : ""} --reason "<why>"`,
  };
}

/** Audits files. Nothing in them can silence a finding: only `baseline` does. */
export async function auditFiles(
  files: Iterable<AuditFile>,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const findings: AuditFinding[] = [];
  const unscanned: AuditReport["unscanned"] = [];
  let filesScanned = 0;
  for (const file of files) {
    const { path } = file;
    const { hits, surface, unreadable } = await inspectFile(file, options.baseline?.mcpServers ?? {});
    if (unreadable) unscanned.push({ path, reason: unreadable });
    else if (!file.skipped) filesScanned++;
    for (const hit of hits) findings.push(toFinding(hit, path, options.surface ?? surface, options.baseline));
  }
  const rank = ({ severity }: AuditFinding) => SEVERITIES.indexOf(severity);
  findings.sort((a, b) =>
    rank(a) - rank(b) || compareText(a.path, b.path) || a.location.line - b.location.line
  );
  return buildReport({ filesScanned, findings, unscanned, notice: options.baseline?.notice });
}

export function buildReport(
  { filesScanned, findings, unscanned, notice }: Omit<AuditReport, "gate">,
): AuditReport {
  return {
    gate: unscanned.length || findings.some(blocks) ? "fail" : "pass",
    filesScanned,
    findings,
    unscanned,
    ...notice && { notice },
  };
}

/** One refusal for each thing that fails the gate, with its line and the way to allow it. */
export function auditRefusals({ findings, unscanned, notice }: AuditReport): Refusal[] {
  return [
    ...findings.filter(blocks).map(({ path, location, severity, check, message, evidence, allowCommand }) => {
      const text = `${path}:${location.line}: ${message} (${severity}, ${check})\n  > ${evidence}`;
      const hint = `${notice ? `${notice} ` : ""}If you trust this line: ${allowCommand}`;
      return new Refusal("audit-failed", text, hint, path);
    }),
    ...unscanned.map(({ path, reason }) => {
      const text = `${path} could not be scanned: ${reason}`;
      return new Refusal("audit-incomplete", text, "Fix or remove the file.", path);
    }),
  ];
}

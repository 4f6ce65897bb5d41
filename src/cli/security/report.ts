import { type AuditFinding, type AuditReport, blocks } from "../../security/audit.ts";
import { SEVERITIES, warns } from "../../security/audit/finding.ts";
import { toSarif } from "../../security/audit/sarif.ts";
import type { Capabilities } from "../../security/capabilities.ts";
import { bold, dim, green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import { printCapabilities } from "./capabilities.ts";

export interface ReportOptions {
  json: boolean;
  sarif: boolean;
  all: boolean;
}

export function printFinding(out: Output, finding: AuditFinding): void {
  const { severity, check, path, location, message, evidence, suppressed } = finding;
  const colour = blocks(finding) ? red : warns(finding) ? yellow : dim;
  out.line(`${colour(suppressed ? "allowed" : severity)} ${bold(`${path}:${location.line}`)}`);
  out.line(wrap(`${message} ${dim(`(${check})`)}`, "  "));
  out.line(wrap(evidence, "  > "));
  if (blocks(finding)) out.line(dim(`  To allow: ${finding.allowCommand}`));
  out.line();
}

function summary({ gate, findings, filesScanned, unscanned }: AuditReport): string {
  const open = findings.filter(({ suppressed }) => !suppressed);
  const tally = [
    ...SEVERITIES.map((name) => [name, open.filter(({ severity }) => severity === name).length] as const),
    ["allowed", findings.length - open.length] as const,
    ["not scanned", unscanned.length] as const,
  ].filter(([, n]) => n > 0).map(([name, n]) => `${n} ${name}`);
  const colour = gate === "pass" ? green : red;
  return `${colour(gate)}: ${count(filesScanned, "file")}, ${tally.join(", ") || "no findings"}`;
}

/** Prints the report in the form that was asked for, and returns the exit code. */
export function printReport(
  out: Output,
  report: AuditReport,
  { json, sarif, all }: ReportOptions,
  capabilities?: readonly Capabilities[],
): number {
  if (sarif) out.json(toSarif(report));
  else if (json) out.json({ ok: report.gate === "pass", ...report, capabilities });
  else {
    printCapabilities(out, capabilities ?? [], true);
    if (capabilities?.length) out.line();
    const listed = report.findings.filter(({ severity, suppressed }) =>
      all || (severity !== "low" && !suppressed)
    );
    // The gravest come last, next to the prompt.
    for (const finding of listed.toReversed()) printFinding(out, finding);
    for (const { path, reason } of report.unscanned) {
      out.line(`${red("not scanned")} ${bold(path)}\n${wrap(reason, "  ")}\n`);
    }
    out.line(
      summary(report) + (listed.length < report.findings.length ? dim(" (--all lists every one)") : ""),
    );
  }
  if (report.notice) out.note(report.notice);
  return report.gate === "pass" ? 0 : 1;
}

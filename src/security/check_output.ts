// The gate for text on its way into an agent, or out of one.
import { lineFinder } from "./audit/lines.ts";
import { auditText } from "./audit/text/audit_text.ts";
import { findPersonalData } from "./personal_data.ts";
import { type Finding, redactFindings, scanText } from "./scan.ts";

/** What each category leads to. Of those found, the first decides. */
const OUTCOMES = [
  ["secret", "fail", "block"],
  ["egress", "fail", "block"],
  ["prompt-injection", "needs-approval", "require-approval"],
  ["pii", "pass", "redact"],
] as const;
type Outcome = typeof OUTCOMES[number];
type OutputFinding = Finding<Outcome[0]>;

export interface OutputVerdict {
  gate: Outcome[1];
  action: Outcome[2] | "allow";
  findings: (OutputFinding & { line: number })[];
  /** The text with each finding replaced. Absent if there is none. */
  redacted?: string;
}

const byStart = (a: OutputFinding, b: OutputFinding) => a.start - b.start;

/** The orders that the audit would refuse in a skill, but for injection on a line that is flagged already. */
function findInjectedOrders(text: string, isFlagged: (offset: number) => boolean): OutputFinding[] {
  const covered = new Map<string, number>();
  return auditText(text, "markdown")
    .filter(({ level, leaks, start }) => level === "refuse" && (leaks || !isFlagged(start)))
    .map(({ leaks, start, end }): OutputFinding =>
      leaks
        ? { category: "egress", rule: "sends-private-data", start, end }
        : { category: "prompt-injection", rule: "hostile-instruction", start, end }
    )
    .sort(byStart)
    .filter(({ category, start, end }) =>
      start >= (covered.get(category) ?? 0) && covered.set(category, end)
    );
}

export function checkOutput(text: string): OutputVerdict {
  const lineAt = lineFinder(text);
  const scanned = scanText(text);
  const flagged = new Set(
    scanned.filter(({ category }) => category !== "secret").map(({ start }) => lineAt(start)),
  );
  const found = [
    ...scanned,
    ...findInjectedOrders(text, (offset) => flagged.has(lineAt(offset))),
    ...findPersonalData(text).map((span): OutputFinding => ({ category: "pii", ...span })),
  ].sort(byStart);
  const outcome = OUTCOMES.find(([name]) => found.some(({ category }) => category === name));
  if (!outcome) return { gate: "pass", action: "allow", findings: [] };
  const findings = found.map((finding) => ({ ...finding, line: lineAt(finding.start) }));
  return { gate: outcome[1], action: outcome[2], findings, redacted: redactFindings(text, found) };
}

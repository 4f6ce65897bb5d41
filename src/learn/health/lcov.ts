import { splitLines } from "../../text/strings.ts";
import { invalidReport, type ReportIssue } from "./report.ts";

interface Coverage {
  /** By line number, whether any test ran it. A file can have a record for each test. */
  lines: Map<string, boolean>;
  /** The totals, for a report without its lines. */
  found: number;
  hit: number;
}

function coveragePercent({ lines, found, hit }: Coverage): number {
  if (lines.size > 0) return 100 * [...lines.values()].filter(Boolean).length / lines.size;
  return found > 0 ? 100 * hit / found : 100;
}

/** The files whose line coverage is under `minPercent`, worst first. */
export function readLcov(text: string, name: string, minPercent: number): ReportIssue[] {
  const files = new Map<string, Coverage>();
  let open: Coverage | undefined;
  for (const line of splitLines(text)) {
    const [, field, value = ""] = /^(SF:|DA:|LF:|LH:|end_of_record)(.*)/.exec(line.trim()) ?? [];
    if (field === "SF:") files.set(value, open = files.get(value) ?? { lines: new Map(), found: 0, hit: 0 });
    else if (!open) continue;
    else if (field === "LF:") open.found = Number(value);
    else if (field === "LH:") open.hit = Math.max(open.hit, Number(value));
    else if (field === "end_of_record") open = undefined;
    else if (field === "DA:") {
      const [number = "", runs] = value.split(",");
      open.lines.set(number, open.lines.get(number) || Number(runs) > 0);
    }
  }
  if (open) throw invalidReport(name, "its last record is cut off");
  return [...files].map(([file, coverage]) => ({ file, percent: coveragePercent(coverage) }))
    .filter(({ percent }) => percent < minPercent).sort((a, b) => a.percent - b.percent)
    .map(({ file }) => ({ kind: "coverage", message: `Line coverage is under ${minPercent}%`, file }));
}

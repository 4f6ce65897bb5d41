import { readJunit } from "./junit.ts";
import { readLcov } from "./lcov.ts";
import { invalidReport, type ReportIssue } from "./report.ts";
import { readSarif } from "./sarif.ts";

/** Tells the format by the content, since these files go by many names. */
export function readReport(
  text: string,
  name: string,
  minCoverage: number,
): { format: string; issues: ReportIssue[] } {
  const first = text.trimStart()[0];
  if (first === "{" || first === "[") return { format: "sarif", issues: readSarif(text, name) };
  if (first === "<") return { format: "junit", issues: readJunit(text, name) };
  if (/^(?:TN|SF):/m.test(text)) return { format: "lcov", issues: readLcov(text, name, minCoverage) };
  throw invalidReport(name, first ? "it is not SARIF, JUnit XML or lcov" : "it is empty");
}

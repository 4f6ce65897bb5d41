import { Refusal } from "../../refusal.ts";

/** One thing that a lint, test or coverage report complains of. */
export interface ReportIssue {
  kind: "lint" | "test" | "coverage";
  /** Equal from run to run for as long as the issue stands. */
  message: string;
  suggestedAction?: string;
  tool?: string;
  /** The lint rule, or the test's name. */
  rule?: string;
  file?: string;
}

export function invalidReport(name: string, cause: string): Refusal {
  return new Refusal(
    "health-report-invalid",
    `${name} cannot be read: ${cause}`,
    "Give a whole SARIF 2.1, JUnit XML or lcov report. Nothing was recorded.",
    name,
  );
}

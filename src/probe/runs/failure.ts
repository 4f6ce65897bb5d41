import type { Failure } from "./records.ts";

const NEXT_CHECK: Record<Failure, string> = {
  stopped: "Ask a follow-up to go on, or look into the alert by hand.",
  timeout: "Ask a follow-up to go on, or raise HOOKPROBE_DEFAULT_TIMEOUT_SECONDS.",
  crashed: "Look into the alert by hand, and read the service's log.",
  budget:
    'Look into the alert by hand, choose "Investigate anyway" in the console, or raise HOOKPROBE_BUDGET_USD.',
  orphaned: "Look into the alert by hand, and find out why the service ended.",
};

/** How receivers know a refusal. It is not shown to people. */
export const BUDGET_PREFIX = "Budget breaker open: ";

/** The text of a turn that gave no report, in the JSON shape that receivers expect of a report. */
export function failureText(failure: Failure, error: string): string {
  const refused = failure === "budget";
  return JSON.stringify(
    {
      summary: refused ? BUDGET_PREFIX + error : `The investigation did not finish: ${error}`,
      root_cause: { status: refused ? "not_investigated" : "unknown", description: error },
      evidence: [],
      impact: {},
      timeline: [],
      recommendations: [],
      unknowns: ["What caused the alert."],
      assumptions: [],
      next_checks: [NEXT_CHECK[failure]],
      confidence: 0,
    },
    null,
    2,
  );
}

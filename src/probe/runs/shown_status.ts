import type { Proposal } from "./proposal.ts";
import type { Failure, Summary } from "./records.ts";

const FAILURES = {
  stopped: "stopped",
  timeout: "timed out",
  crashed: "failed",
  budget: "over budget",
  orphaned: "interrupted",
} as const satisfies Record<Failure, string>;

export type ShownStatus = ReturnType<typeof shownStatus>;

const lastChange = (fix: Proposal) => fix.executed_at ?? fix.approved_at ?? fix.created_at;

/** `state` is empty, `sent`, `failed: why` or `refused: why`. */
export const isUndelivered = (state = "") => /^(failed|refused)/.test(state);

/** What most needs a person's eye in a run and its fixes. The console shows it, and the search finds it. */
export function shownStatus(run: Summary, proposals: readonly Proposal[]) {
  const { status, failure, refired_at = 0 } = run;
  if (status === "running") return "running";
  const fixes = proposals.filter(({ status }) => status !== "rejected" && status !== "expired")
    .sort((a, b) => lastChange(b) - lastChange(a));
  const [last] = fixes;
  if (fixes.some(({ status }) => status === "running")) return "fix running";
  if (last?.status === "failed") return "fix failed";
  if (fixes.some(({ status }) => status === "proposed")) return "approve?";
  if (status === "failed") return FAILURES[failure ?? "crashed"];
  if (last && refired_at > lastChange(last)) return "fired after fix";
  if ([run.return_status, run.slack_status].some(isUndelivered)) return "not delivered";
  return last ? "fix ran" : "reported";
}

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

/** What most needs a person's eye in a run and its fixes. The console shows it, and the search finds it. */
export function shownStatus({ status, failure }: Summary, proposals: readonly Proposal[]) {
  if (status === "running") return "running";
  const fixes = proposals.filter(({ status }) => status !== "rejected" && status !== "expired")
    .sort((a, b) => lastChange(b) - lastChange(a)).map(({ status }) => status);
  if (fixes.includes("running")) return "fix running";
  if (fixes[0] === "failed") return "fix failed";
  if (fixes.includes("proposed")) return "approve?";
  if (status === "failed") return FAILURES[failure ?? "crashed"];
  return fixes[0] === "executed" ? "fix ran" : "reported";
}

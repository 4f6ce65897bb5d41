// What the service's routes answer, as far as the console reads it.
import type { SkillInfo } from "../runbooks/library.ts";
import type { BudgetReport } from "../runs/budget.ts";
import type { Proposal } from "../runs/proposal.ts";
import type { Run, Summary } from "../runs/records.ts";

export type Config = { notices: { topic: string; text: string }[] };
export type ListedProposal = Proposal & { title?: string; denial?: string };
export type Proposals = { proposals: ListedProposal[] };
export type ListedRun =
  & Pick<
    Summary,
    "session_key" | "title" | "status" | "failure" | "level" | "source" | "created_at" | "cost_usd"
  >
  & { turn_count: number };
export type RunDetail = Run & Proposals;
export type Runbook = SkillInfo & { content: string; digest: string };
export type RunbookVersion = { stamp: number; content: string; diff: string[][] | null };

/** Loaded for every view, since the header shows it. */
export interface Overview {
  config: Config;
  budget: BudgetReport;
  skills: SkillInfo[];
  waiting: ListedProposal[];
}

// What the service's routes answer, as far as the console reads it.
import type { SkillInfo } from "../runbooks/library.ts";
import type { BudgetReport } from "../runs/budget.ts";
import type { Proposal } from "../runs/proposal.ts";
import type { Alert, Run, Summary, TurnRecord } from "../runs/records.ts";
import type { ShownStatus } from "../runs/shown_status.ts";

export type { SkippedAlert } from "../intake/skipped.ts";
export type Config = { notices: { topic: string; text: string }[] };
export type ListedProposal = Proposal & { title?: string; denial?: string; reopenable?: boolean };
export type Proposals = { proposals: ListedProposal[]; total: number };
export type ListedRun =
  & Pick<Summary, "session_key" | "title" | "level" | "source" | "created_at" | "refired_at" | "cost_usd">
  & { turn_count: number; shown_status: ShownStatus };
export type RunDetail = Run & Pick<ListedRun, "refired_at" | "shown_status"> & {
  current_kind?: TurnRecord["kind"];
  current_alert?: Alert;
  proposals: ListedProposal[];
};
export type Saved = { merged: boolean; reviewed: boolean };
export type DeletedRunbook = { name: string; deleted_at: number };
export type Runbook = SkillInfo & { content: string; digest: string };
export type RunbookVersion = { stamp: number; content: string; diff: string[][] | null };

/** Loaded for every view, since the header shows it. */
export interface Overview {
  config: Config;
  budget: BudgetReport;
  skills: SkillInfo[];
  /** How many fixes wait for a decision. */
  waiting: number;
}

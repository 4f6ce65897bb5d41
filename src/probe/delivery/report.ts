// The payloads that are posted to the return URL.
import { randomHex } from "../../store/digest.ts";
import { summaryText } from "../runs/conclusion.ts";
import { approvalLabel, listCommands, type Proposal } from "../runs/proposal.ts";
import type { Run } from "../runs/records.ts";

const MAX_APPROVALS = 3;
export const DEFAULT_FOLLOW_UP =
  "What is the strongest evidence for this conclusion, and what would disprove it?";

export interface Report {
  meta:
    & { report_id: string; session_key: string; alert_name: string; importance: string; timestamp: number }
    & Record<string, unknown>;
  analysis: { summary: string; event_type: string };
  identity: { session: string };
  report: { summary: string; text: string };
  actions: { kind: string; text: string; prompt?: string; ref?: string; commands?: string[] }[];
}

function buildActions(run: Run, waiting: readonly Proposal[]): Report["actions"] {
  return [
    ...run.engine_session_id
      ? [{ kind: "followup", text: "Ask a follow-up", prompt: DEFAULT_FOLLOW_UP }]
      : [],
    ...waiting.slice(-MAX_APPROVALS).map((proposal) => ({
      kind: "approve",
      text: approvalLabel(proposal),
      ref: proposal.id,
      commands: listCommands(proposal.steps),
    })),
    { kind: "useful", text: "Found the cause" },
    { kind: "useless", text: "Missed it" },
  ];
}

function buildPayload(
  run: Pick<Run, "session_key" | "meta">,
  type: string,
  text: string,
  meta: { report_id: string; timestamp: number } & Record<string, unknown>,
) {
  const summary = summaryText(text);
  return {
    meta: {
      alert_name: `${run.meta.title} · ${type}`,
      source: run.meta.source,
      importance: run.meta.level,
      event_id: run.meta.event_id,
      brain: "hookprobe",
      session_key: run.session_key,
      ...meta,
    },
    analysis: { summary, event_type: type },
    identity: { session: run.session_key },
    report: { summary, text },
  };
}

/** The report of a run's latest turn. Its id is the turn's, however often it is built or sent. */
export function buildReport(run: Run, waiting: readonly Proposal[]): Report {
  const { run_id: report_id, status, error } = run;
  const cost_usd = run.turns.at(-1)?.cost_usd ?? null;
  const meta = { report_id, timestamp: Math.floor(run.finished_at ?? 0), status, cost_usd, error };
  return { ...buildPayload(run, "investigation", run.text, meta), actions: buildActions(run, waiting) };
}

/** What `probe check` sends. It belongs to no run. */
export function buildCheckReport(now: number): Report {
  const report_id = `check-${randomHex(6)}`;
  const run = {
    session_key: report_id,
    meta: { title: "Test", level: "info", source: "keryx", event_id: "" },
  };
  const text = "This is a test from `keryx probe check`. Reports will arrive here.";
  const meta = { report_id, timestamp: Math.floor(now), status: "completed", cost_usd: 0, error: null };
  return { ...buildPayload(run, "check", text, meta), actions: [] };
}

/** What came of an approved procedure. */
export function buildOutcomeReport(run: Run, proposal: Proposal): Report {
  const executed = proposal.status === "executed";
  const lines = proposal.steps.map(({ command }, at) => {
    const result = proposal.results[at];
    const state = !result ? "not run" : result.exit === null ? "outcome unknown" : `exit ${result.exit}`;
    return `${at + 1}. \`${command}\`: ${state}`;
  });
  const verdict = executed ? "succeeded" : `failed: ${proposal.error}`;
  const text = [`The remediation approved by ${proposal.approved_by} ${verdict}.`, "", ...lines].join("\n");
  const meta = {
    report_id: `remediation-${proposal.id}`,
    timestamp: Math.floor(proposal.executed_at ?? 0),
    status: executed ? "completed" : "failed",
    cost_usd: 0,
    error: proposal.error ?? null,
  };
  return { ...buildPayload(run, "remediation", text, meta), actions: buildActions(run, []) };
}

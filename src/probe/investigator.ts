import { relative } from "pathe";
import { errorMessage } from "../refusal.ts";
import { sha256 } from "../store/digest.ts";
import { attempt } from "../store/peek.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { shorten } from "../text/strings.ts";
import type { Remediations } from "./actions/remediations.ts";
import type { ProbeContext } from "./context.ts";
import type { Outbox } from "./delivery/outbox.ts";
import { buildReport } from "./delivery/report.ts";
import { distill, runbookFor } from "./runbooks/distill.ts";
import type { RunbookEditor } from "./runbooks/editor.ts";
import {
  alertBrief,
  type EarlierCase,
  recap,
  refireBrief,
  sourceOrders,
  STANDING_ORDERS,
} from "./runs/brief.ts";
import { type Budget, dollars } from "./runs/budget.ts";
import { failureText } from "./runs/failure.ts";
import { MEMORY_FILES, SYSTEM_PROMPT_FILE } from "./runs/inputs.ts";
import { proposedSteps } from "./runs/proposal.ts";
import type { AlertSeries, Job, Run, TurnRecord } from "./runs/records.ts";
import { stepRecorder } from "./runs/steps.ts";
import type { Runs } from "./runs/store.ts";
import { type Outcome, runTurn, withoutResult } from "./runs/turn.ts";
import type { Runtime, Turn } from "./runtime.ts";
import { hasSession } from "./runtimes/sessions.ts";
import { measureAlert, type Measured } from "./sources/alert_series.ts";
import { openSources, type Sources } from "./sources/open.ts";

const EARLIER_CASES = 3;
const MAX_REPORT = 200_000;

export interface InvestigatorParts {
  probe: ProbeContext;
  runs: Runs;
  budget: Budget;
  editor: RunbookEditor;
  remediations: Remediations;
  outbox: Outbox;
  runtime: Runtime;
}

type TurnEnding = Outcome & { inputChanges?: string[]; series?: AlertSeries };

function sessionCost(turns: readonly TurnRecord[]): number {
  return dollars(turns.reduce((sum, turn) => sum + (turn.cost_usd ?? 0), 0));
}

/**
 * A later turn goes on in the run's session. If that is gone, a new one is told what went before. A first turn
 * that is tried again starts afresh, since its session may be why it failed.
 */
function resumeOrRecap(
  probe: ProbeContext,
  run: Run,
  { kind }: Job,
  prompt: string,
): Pick<Turn, "prompt" | "resume"> {
  const sessionId = run.engine_session_id;
  if (!sessionId || kind === "alert" || kind === "task") return { prompt };
  if (!hasSession(probe, sessionId)) return { prompt: `${recap(run)}\n\n${prompt}` };
  const spentUsd = sessionCost(run.turns.filter((turn) => turn.engine_session_id === sessionId));
  return { prompt, resume: { sessionId, spentUsd } };
}

function earlierCases({ runs, remediations, probe }: InvestigatorParts, run: Run): EarlierCase[] {
  const alike = [...runs.ledger.runs.values()].filter((other) =>
    other.session_key !== run.session_key && (other.status === "completed" || other.turns.length > 1) &&
    (other.runbook ? other.runbook === run.meta.runbook : other.title === run.meta.title)
  );
  function readCase(key: string): EarlierCase | undefined {
    if (!runs.isOwn(key)) return undefined;
    const earlier = runs.get(key);
    const proposal = remediations.listForRun(earlier).at(-1)?.status;
    return { path: relative(probe.path(), runs.recordPath(key)), run: earlier, proposal };
  }
  // A case file that was deleted or damaged is no reason to leave today's alert alone.
  return alike.slice(-EARLIER_CASES).reverse().flatMap((other) =>
    attempt(() => readCase(other.session_key)) ?? []
  );
}

async function investigate(
  parts: InvestigatorParts,
  run: Run,
  job: Job,
  control: AbortController,
  { sources: { tools, unavailable }, rule }: { sources: Sources; rule?: Measured },
): Promise<TurnEnding> {
  const { probe, runs, editor: { library, inputs } } = parts;
  const { settings } = probe;
  const skills = library.offered();
  const names = skills.map(({ name }) => name);
  run.meta.runbook ??= runbookFor(library, job.alert ?? run.meta);
  const runbook = names.find((name) => name === run.meta.runbook);
  const ordersPath = probe.path(SYSTEM_PROMPT_FILE);
  const orders = probe.trust.ownsFile(ordersPath)
    ? probe.system.readText(ordersPath, MAX_EDITED_FILE_BYTES) ?? ""
    : "";
  const prompt = !job.alert
    ? job.message ?? ""
    : job.kind === "refire" && run.turns.length > 0
    ? refireBrief(job.alert, rule)
    : alertBrief(job.alert, { now: probe.now(), earlier: earlierCases(parts, run), runbook, rule });

  const expected = await inputs.watch();
  run.current_message = prompt;
  run.inputs = {
    runtime: settings.runtime,
    skills: names,
    runbook,
    system_prompt: orders ? sha256(orders) : undefined,
  };
  run.started_at = probe.now();
  // The checkpoint: from here on a restart reports this turn as orphaned, and does not pay for it again.
  runs.save(run);
  const offered = { skills: names, tools: tools.map(({ name }) => name) };
  const turn: Omit<Turn, "signal"> = {
    sessionKey: run.session_key,
    title: run.meta.title,
    ...resumeOrRecap(probe, run, job, prompt),
    systemPrompt: [STANDING_ORDERS, sourceOrders(tools, unavailable), orders.trimEnd()].filter(Boolean)
      .join("\n\n"),
    readsMemory: MEMORY_FILES.every((name) => probe.trust.ownsFile(probe.path(name))),
    skills,
    runbook,
    tools,
    hideSecrets: probe.hideSecrets,
    sessionStarted(id) {
      if (run.engine_session_id !== id) runs.save(Object.assign(run, { engine_session_id: id }));
    },
    ...stepRecorder(probe, run, offered, (step) => runs.announce(run.session_key, step)),
  };
  const seconds = Math.min(job.timeout_seconds ?? settings.defaultTimeoutSeconds, settings.maxTimeoutSeconds);
  const outcome = await runTurn(parts.runtime, turn, control, seconds);
  const inputChanges = await inputs.changes(expected)
    .catch((error) => [`unreadable: ${errorMessage(error)}`]);
  return { ...outcome, inputChanges, series: rule?.series };
}

async function investigateWithSources(
  parts: InvestigatorParts,
  run: Run,
  job: Job,
  control: AbortController,
): Promise<TurnEnding> {
  const [sources, rule] = await Promise.all([
    openSources(parts.probe, control.signal),
    job.alert && measureAlert(parts.probe, job.alert, control.signal),
  ]);
  try {
    return await investigate(parts, run, job, control, { sources, rule });
  } finally {
    await sources.close();
  }
}

/** Why the job must end without calling the model. Undefined if it may run. */
function findCancellation(
  { probe, budget }: InvestigatorParts,
  run: Run,
  job: Job,
  signal: AbortSignal,
): Outcome | undefined {
  if (run.started_at !== null || job.orphaned) {
    return withoutResult("orphaned", "interrupted by a restart of the service", null);
  }
  if (signal.aborted && !job.refused) return withoutResult("stopped", signal.reason.message, 0);
  // Asked again on leaving the queue, or a long queue would overshoot by its whole length.
  if (!job.refused && !(job.alert && !job.forced && budget.exhausted())) return undefined;
  const { budgetUsd, budgetWindowHours } = probe.settings;
  const why =
    `the budget of $${budgetUsd} for ${budgetWindowHours} h is spent, so this alert was not investigated`;
  return withoutResult("budget", why, 0);
}

/** Adds the turn to the record in memory. */
function addTurn(probe: ProbeContext, run: Run, job: Job, ending: TurnEnding): void {
  const error = ending.error ? probe.redact(ending.error) : null;
  const finished_at = probe.now();
  const turn: TurnRecord = {
    run_id: job.run_id,
    kind: job.kind,
    asked_by: job.asked_by,
    alert: job.alert,
    engine_session_id: run.engine_session_id ?? undefined,
    message: run.current_message,
    text: ending.failure
      ? failureText(ending.failure, error ?? "")
      : probe.redact(shorten(ending.text, MAX_REPORT)),
    error,
    failure: ending.failure,
    cost_usd: ending.costUsd,
    finished_at,
    duration_ms: run.started_at === null ? null : Math.round((finished_at - run.started_at) * 1000),
    usage: ending.usage ? { ...ending.usage } : null,
    model_usage: ending.modelUsage ?? null,
    events: run.events,
    inputs: run.inputs,
    series: ending.series,
    input_changes: ending.inputChanges ?? [],
  };
  run.turns.push(turn);
  Object.assign(run, { status: error ? "failed" : "completed", text: turn.text, error, finished_at });
  run.cost_usd = run.turns.some(({ cost_usd }) => cost_usd !== null) ? sessionCost(run.turns) : null;
  run.message_count = ending.messageCount;
  run.model = ending.model ?? run.model;
}

/** Everything that follows from a turn that has ended. Each step is safe to repeat. Needs the lock on the inputs. */
function finishJob(parts: InvestigatorParts, run: Run, turn: TurnRecord): void {
  const { probe, runs, remediations } = parts;
  // A paid turn is on disk before anything is built on it.
  if (!turn.error) runs.save(run);
  const { steps, refused } = turn.error ? {} : proposedSteps(turn.text);
  turn.proposal = steps && remediations.propose(run, steps);
  turn.proposal_refused = refused;
  turn.distilled ??= distill(probe, parts.editor, run, turn);
  run.distilled = run.turns.findLast(({ distilled }) => distilled && !distilled.skipped)?.distilled ??
    turn.distilled;
  runs.save(run);
  if (turn.cost_usd) parts.budget.charged();
  const waiting = remediations.listForRun(run).filter(({ status }) => status === "proposed");
  if (run.origin === "relay") parts.outbox.add(buildReport(run, waiting));
  runs.ledger.record({ closed: run.session_key });
  runs.ledger.flushSoon();
  runs.release(run.session_key);
  probe.log(`${run.session_key} ${turn.error ? `failed: ${turn.error}` : "completed"}`);
}

/** Carries a job from wherever it stands (queued, orphaned, ended) to its report in the outbox. */
export async function runJob(parts: InvestigatorParts, job: Job, control: AbortController): Promise<void> {
  const run = parts.runs.hold(job);
  const ending = run.turns.at(-1)?.run_id === job.run_id
    ? undefined
    : findCancellation(parts, run, job, control.signal) ??
      await investigateWithSources(parts, run, job, control).catch((error) =>
        withoutResult("crashed", errorMessage(error), 0)
      );
  // With no `await` between, so that whoever sees the run finished also sees its proposal and runbook.
  await parts.editor.inputs.locked(() => {
    if (ending) addTurn(parts.probe, run, job, ending);
    finishJob(parts, run, run.turns.at(-1)!);
  });
}

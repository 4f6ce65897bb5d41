import { oneLine } from "../../text/strings.ts";
import { type Job, type Run, runSchema, type Summary } from "./records.ts";

/** What the job does not say is left to the schema's defaults. */
function newRun({ session_key, run_id, at, alert, message = "" }: Job): Run {
  const meta = alert
    ? { title: alert.title, level: alert.level, source: alert.source, event_id: alert.event_id }
    : { title: oneLine(message.trim().split("\n")[0]!, 120) };
  const origin = alert ? "relay" : "";
  return runSchema.parse({ session_key, run_id, status: "running", created_at: at, origin, meta });
}

/** The run as it stands while `job` waits in the queue. A queued run has no file of its own yet. */
export function queuedRun(job: Job, earlier: Run | undefined): Run {
  return {
    ...earlier ?? newRun(job),
    run_id: job.run_id,
    status: "running",
    text: "",
    error: null,
    started_at: null,
    finished_at: null,
    return_status: "",
    slack_status: undefined,
    current_message: job.message ?? "",
    events: [],
  };
}

export function queuedSummary(job: Job, earlier: Summary | undefined): Summary {
  if (!earlier) return summarizeRun(queuedRun(job, undefined), undefined);
  if (earlier.run_id === job.run_id) return earlier;
  return {
    ...earlier,
    run_id: job.run_id,
    status: "running",
    failure: undefined,
    finished_at: null,
    return_status: "",
    slack_status: undefined,
  };
}

export function summarizeRun(run: Run, file: string | undefined): Summary {
  return {
    session_key: run.session_key,
    file,
    run_id: run.run_id,
    status: run.status,
    failure: run.status === "failed" ? run.turns.at(-1)?.failure : undefined,
    created_at: run.created_at,
    finished_at: run.finished_at,
    cost_usd: run.cost_usd,
    model: run.model,
    engine_session_id: run.engine_session_id,
    title: run.meta.title,
    level: run.meta.level,
    source: run.meta.source,
    event_id: String(run.meta.event_id ?? ""),
    runbook: run.meta.runbook,
    origin: run.origin,
    return_status: run.return_status,
    slack_status: run.slack_status,
    distilled: run.distilled,
    ruling: run.ruling,
    turns: run.turns.map(({ finished_at, cost_usd, usage }) => [
      finished_at,
      cost_usd,
      (usage?.input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0),
      usage?.cache_read_input_tokens ?? 0,
    ]),
  };
}

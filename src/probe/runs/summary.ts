import { oneLine } from "../../text/strings.ts";
import type { Job, Run, Summary } from "./records.ts";

function buildMeta({ alert, message = "" }: Job): Pick<Summary, "title" | "level" | "source" | "event_id"> {
  if (!alert) {
    return { title: oneLine(message.trim().split("\n")[0]!, 120), level: "", source: "", event_id: "" };
  }
  return { title: alert.title, level: alert.level, source: alert.source, event_id: alert.event_id };
}

/** The run as it stands while `job` waits in the queue. A queued run has no file of its own yet. */
export function queuedRun(job: Job, earlier: Run | undefined): Run {
  return {
    schemaVersion: 1,
    session_key: job.session_key,
    cost_usd: null,
    message_count: 0,
    created_at: job.at,
    model: null,
    origin: job.alert ? "relay" : "",
    meta: buildMeta(job),
    engine_session_id: null,
    distilled: {},
    ruling: "",
    ruled_at: null,
    ruled_by: "",
    turns: [],
    inputs: {},
    ...earlier,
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
  const waiting = {
    status: "running",
    failure: undefined,
    finished_at: null,
    return_status: "",
    slack_status: undefined,
  } as const;
  return earlier.run_id === job.run_id ? earlier : { ...earlier, ...waiting, run_id: job.run_id };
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

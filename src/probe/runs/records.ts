// The stored shapes of a run. Files that hookprobe wrote have no `schemaVersion` and fewer fields.
import * as z from "zod";

const text = z.string().default("");
const maybeText = z.string().nullable().default(null);
const maybeNumber = z.number().nullable().default(null);
export const schemaVersion = z.literal(1).default(1);

const alertSchema = z.looseObject({
  source: z.string(),
  level: z.string(),
  title: z.string(),
  event_id: z.string(),
  body: z.string(),
  fields: z.string(),
  /** The alert's name without what varies between firings, if the sender gave one. */
  condition: z.string().optional(),
});
export type Alert = z.infer<typeof alertSchema>;

const stepSchema = z.looseObject({
  type: z.string(),
  id: text,
  name: text,
  detail: text,
  ts: z.number().default(0),
  ms: z.number().optional(),
  error: z.union([z.boolean(), z.string()]).optional(),
  output: z.string().optional(),
  /** On the first step that is kept of a very long turn: how many came before it. */
  dropped_before: z.number().optional(),
  denied: z.boolean().optional(),
  reason: z.string().optional(),
});
export type Step = z.infer<typeof stepSchema>;

const distilledSchema = z.looseObject({
  installed: z.string().optional(),
  updated: z.string().optional(),
  skipped: z.string().optional(),
});
export type Distilled = z.infer<typeof distilledSchema>;

/** What the alert's rule measured, in the hour before its turn. */
const seriesSchema = z.looseObject({
  query: z.string(),
  threshold: z.number().optional(),
  /** The time of the first value, and the seconds between values. */
  start: z.number(),
  step: z.number(),
  /** How many series the query gave. `lines` has those closest to the alert's labels. */
  total: z.number(),
  lines: z.array(z.looseObject({ labels: z.string(), values: z.array(z.number().nullable()) })),
});
export type AlertSeries = z.infer<typeof seriesSchema>;

const kindSchema = z.enum(["alert", "refire", "task", "follow-up"]);
const failureSchema = z.enum(["stopped", "timeout", "crashed", "budget", "orphaned"]);
export type Failure = z.infer<typeof failureSchema>;

const turnSchema = z.looseObject({
  run_id: text,
  kind: kindSchema.optional(),
  asked_by: z.string().optional(),
  alert: alertSchema.optional(),
  engine_session_id: z.string().optional(),
  message: text,
  text,
  error: maybeText,
  failure: failureSchema.optional(),
  cost_usd: maybeNumber,
  finished_at: z.number().default(0),
  duration_ms: maybeNumber,
  usage: z.looseObject({
    input_tokens: z.number().optional(),
    cache_read_input_tokens: z.number().optional(),
    cache_creation_input_tokens: z.number().optional(),
  }).nullable().default(null),
  model_usage: z.record(z.string(), z.unknown()).nullable().default(null),
  events: z.array(stepSchema).default([]),
  inputs: z.record(z.string(), z.unknown()).default({}),
  series: seriesSchema.optional(),
  input_changes: z.array(z.string()).default([]),
  distilled: distilledSchema.optional(),
  proposal: z.string().optional(),
  proposal_refused: z.string().optional(),
});
export type TurnRecord = z.infer<typeof turnSchema>;

const statusSchema = z.enum(["running", "completed", "failed"]);

export const runSchema = z.looseObject({
  schemaVersion,
  session_key: z.string(),
  run_id: z.string(),
  status: statusSchema,
  text,
  error: maybeText,
  cost_usd: maybeNumber,
  message_count: z.number().default(0),
  created_at: z.number(),
  /** When the current turn left the queue. */
  started_at: maybeNumber,
  finished_at: maybeNumber,
  model: maybeText,
  origin: text,
  return_status: text,
  slack_status: z.string().optional(),
  meta: z.looseObject({
    title: text,
    level: text,
    source: text,
    event_id: z.union([z.string(), z.number()]).nullable().default(""),
    /** The name of this alert's runbook. */
    runbook: z.string().optional(),
  }).prefault({}),
  engine_session_id: maybeText,
  distilled: distilledSchema.default({}),
  ruling: text,
  ruled_at: maybeNumber,
  ruled_by: text,
  current_message: text,
  turns: z.array(turnSchema).default([]),
  events: z.array(stepSchema).default([]),
  inputs: z.record(z.string(), z.unknown()).default({}),
});
export type Run = z.infer<typeof runSchema>;

/** One turn that was accepted and is not yet reported. */
const jobSchema = z.looseObject({
  run_id: z.string(),
  session_key: z.string(),
  kind: kindSchema,
  at: z.number(),
  alert: alertSchema.optional(),
  message: z.string().optional(),
  asked_by: z.string().optional(),
  timeout_seconds: z.number().optional(),
  /** The budget was spent when it arrived, so it only reports that. */
  refused: z.boolean().optional(),
  /** An operator asked for this alert to be investigated, so the budget does not stop it. */
  forced: z.boolean().optional(),
  /** It was found mid-flight in a case file that the ledger did not know. */
  orphaned: z.boolean().optional(),
});
export type Job = z.infer<typeof jobSchema>;

/** What the webhooks, the budget and the list of runs need of a run, without opening its file. */
const summarySchema = z.looseObject({
  session_key: z.string(),
  /** Its name in `results/`, where that is not the usual one. */
  file: z.string().optional(),
  run_id: z.string(),
  status: statusSchema,
  failure: failureSchema.optional(),
  created_at: z.number(),
  /** When its alert last fired again. */
  refired_at: z.number().optional(),
  finished_at: z.number().nullable(),
  cost_usd: z.number().nullable(),
  model: z.string().nullable(),
  engine_session_id: z.string().nullable(),
  title: z.string(),
  level: z.string(),
  source: z.string(),
  event_id: z.string(),
  runbook: z.string().optional(),
  origin: z.string(),
  return_status: z.string(),
  slack_status: z.string().optional(),
  distilled: distilledSchema,
  ruling: z.string(),
  /** For each turn: when it ended, its cost, its input tokens and those read from the cache. */
  turns: z.array(z.tuple([z.number(), z.number().nullable(), z.number(), z.number()])),
});
export type Summary = z.infer<typeof summarySchema>;

/** An event that belongs to a run with another key. */
const receiptSchema = z.looseObject({
  key: z.string(),
  session_key: z.string(),
  at: z.number(),
  coalesced: z.boolean(),
  /** Of a coalesced event. Its fields are kept here only if it gets no turn of its own. */
  level: z.string().optional(),
  fields: z.string().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const ledgerLineSchema = z.looseObject({
  /** On the line of a job. Absent in what release 1.0.0 wrote. */
  recorded: z.boolean().optional(),
  schemaVersion,
  job: jobSchema.optional(),
  event: receiptSchema.optional(),
  run: summarySchema.optional(),
  /** The session key whose job is over. */
  closed: z.string().optional(),
});
export type LedgerLine = z.input<typeof ledgerLineSchema>;

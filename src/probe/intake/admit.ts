// What the webhook does with an alert, decided from the ledger alone.
import { sha256 } from "../../store/digest.ts";
import { clip } from "../../text/strings.ts";
import type { Ledger } from "../runs/ledger.ts";
import type { Alert, LedgerLine, Summary } from "../runs/records.ts";

/** A session that grew for ever would cost more with each re-fire, not less. */
const MAX_TURNS_TO_JOIN = 20;

export interface Admission {
  status: "accepted" | "coalesced" | "refused" | "skipped";
  state?: "investigating";
  reason?: string;
  sessionKey?: string;
  runId?: string;
}

export interface AdmissionContext {
  now: number;
  windowSeconds: number;
  overBudget: boolean;
  /** The id for a turn, if one starts. */
  runId: string;
  /** Whether a later turn may build on the run. */
  isOwn(sessionKey: string): boolean;
}

const runIds = (run: Summary) => ({ sessionKey: run.session_key, runId: run.run_id });

function findOwningRun(ledger: Ledger, key: string): Summary | undefined {
  return ledger.runs.get(ledger.receipts.get(key)?.session_key ?? key);
}

/** The key of this delivery. An event without an id is known by its content. */
function deliveryKey(ledger: Ledger, alert: Alert, base: string): string {
  if (!alert.event_id) return `${base}#${sha256(JSON.stringify(alert)).slice(0, 16)}`;
  // Source `a:b` with id `c` spells the same as source `a` with id `b:c`.
  const taken = (findOwningRun(ledger, base)?.source || alert.source) !== alert.source;
  return taken ? `${base}~${sha256(alert.source).slice(0, 8)}` : base;
}

/** The answer to a redelivery. Without an id, the same content counts as one only within the window. */
function redelivery(
  ledger: Ledger,
  alert: Alert,
  key: string,
  context: AdmissionContext,
): Admission | undefined {
  const run = findOwningRun(ledger, key);
  const receipt = ledger.receipts.get(key);
  if (!run) return undefined;
  const recent = ledger.jobs.has(run.session_key) || context.now - (receipt?.at ?? 0) < context.windowSeconds;
  if (alert.event_id || recent) {
    return { status: receipt?.coalesced ? "coalesced" : "accepted", ...runIds(run) };
  }
}

/** The reply, and the one line that must be on disk before it is sent. */
export function admit(
  ledger: Ledger,
  alert: Alert,
  context: AdmissionContext,
): { verdict: Admission; line?: LedgerLine } {
  const { now: at, runId, overBudget, windowSeconds } = context;
  const base = `probe:${alert.source}:${alert.event_id || clip(alert.title, 80)}`;
  const key = deliveryKey(ledger, alert, base);
  const known = redelivery(ledger, alert, key, context);
  if (known) return { verdict: known };

  const earlier = windowSeconds > 0 ? ledger.findNewest(alert) : undefined;
  if (earlier) {
    const { session_key } = earlier;
    const event = { key, session_key, at, coalesced: true, level: alert.level };
    const job = ledger.jobs.get(session_key);
    if (job && !job.refused) {
      return {
        verdict: { status: "coalesced", state: "investigating", ...runIds(earlier) },
        line: { event: { ...event, fields: clip(alert.fields, 1000) || undefined } },
      };
    }
    const joinable = !job && earlier.status === "completed" && earlier.engine_session_id &&
      at - (earlier.finished_at ?? 0) <= windowSeconds && earlier.turns.length < MAX_TURNS_TO_JOIN;
    if (joinable && !overBudget && context.isOwn(session_key)) {
      return {
        verdict: { status: "coalesced", sessionKey: session_key, runId },
        line: { event, job: { run_id: runId, session_key, kind: "refire", at, alert } },
      };
    }
  }

  const sessionKey = alert.event_id ? key : findOwningRun(ledger, base) ? `${base}:${runId}` : base;
  return {
    verdict: overBudget
      ? { status: "refused", reason: "budget exhausted", sessionKey, runId }
      : { status: "accepted", sessionKey, runId },
    line: {
      job: {
        run_id: runId,
        session_key: sessionKey,
        kind: "alert",
        at,
        alert,
        refused: overBudget || undefined,
      },
      event: key === sessionKey ? undefined : { key, session_key: sessionKey, at, coalesced: false },
    },
  };
}

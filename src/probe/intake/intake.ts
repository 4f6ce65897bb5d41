import { randomHex } from "../../store/digest.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import type { Budget } from "../runs/budget.ts";
import type { Queue } from "../runs/queue.ts";
import type { Job, LedgerLine, Run } from "../runs/records.ts";
import type { Runs } from "../runs/store.ts";
import type { ProbeContext } from "../context.ts";
import { type Admission, admit } from "./admit.ts";
import { badRequest, parseAlert } from "./alert.ts";
import type { SkippedAlerts } from "./skipped.ts";
import { isEscalated } from "../settings.ts";
import { notTrusted } from "../trust.ts";

export interface Question {
  message: string;
  timeoutSeconds?: number;
  askedBy?: string;
  runId?: string;
}

type Started = { runId: string; sessionKey: string };

/** Takes in alerts, tasks and follow-ups. Each is decided synchronously, and answered once its job is on disk. */
export class Intake {
  constructor(
    private readonly probe: ProbeContext,
    private readonly runs: Runs,
    private readonly budget: Budget,
    private readonly queue: Queue,
    private readonly skipped: SkippedAlerts,
  ) {}

  /** The one path that spends money without a person asking, so the only one that the budget gates. */
  async event(event: Record<string, unknown>): Promise<Admission> {
    const { settings, redact, now } = this.probe;
    const alert = parseAlert(event, redact);
    if (!isEscalated(settings, alert.level)) {
      this.skipped.add(alert);
      return { status: "skipped", reason: `level ${alert.level || "(none)"} is not escalated` };
    }
    if (!alert.title) throw badRequest("An event needs a title");
    const { verdict, line } = admit(this.runs.ledger, alert, {
      now: now(),
      windowSeconds: settings.coalesceWindowSeconds,
      overBudget: this.budget.exhausted(),
      runId: randomHex(6),
      isOwn: (key) => this.runs.isOwn(key),
    });
    await this.commit(line);
    return verdict;
  }

  /** Idempotent on the key. */
  async task(question: Question, sessionKey = `hook:${randomHex(8)}`): Promise<Started> {
    const known = this.runs.ledger.runs.get(sessionKey);
    const job = known ? undefined : this.createJob("task", sessionKey, question);
    await this.commit(job && { job });
    return { runId: (known ?? job!).run_id, sessionKey };
  }

  /** Idempotent on the question's `runId`. */
  async followUp(sessionKey: string, question: Question): Promise<Started> {
    const run = this.runs.get(sessionKey);
    const begun = [run, ...run.turns].find(({ run_id }) => run_id === question.runId);
    if (begun) {
      await this.commit(undefined);
      return { runId: begun.run_id, sessionKey };
    }
    if (!this.idleRun(sessionKey).engine_session_id) {
      throw new Refusal("not-resumable", "The run left no session to resume", "Start a new run.");
    }
    const job = this.createJob("follow-up", sessionKey, question);
    await this.commit({ job });
    return { runId: job.run_id, sessionKey };
  }

  /** Repeats the last turn, which gave no report. A person asks for it, so the budget does not stop it. */
  async retry(sessionKey: string, askedBy: string): Promise<Started> {
    const { meta, turns } = this.idleRun(sessionKey);
    const turn = turns.at(-1);
    if (!turn?.error) {
      throw new Refusal("run-not-failed", "The run's last turn gave a report", "Ask a follow-up instead.");
    }
    // Release 1.0.0 kept an alert only as its brief, and of one that was never briefed no more than this.
    const { title, level, source, event_id } = meta;
    const outline = { title, level, source, event_id: `${event_id ?? ""}`, body: "", fields: "" };
    const alert = turn.alert ?? (turn.message ? undefined : outline);
    const job = this.createJob(turn.kind ?? "alert", sessionKey, {
      message: alert ? "" : turn.message,
      askedBy,
    });
    await this.commit({ job: { ...job, alert, forced: true } });
    return { runId: job.run_id, sessionKey };
  }

  async rule(sessionKey: string, ruling: string, by: string): Promise<void> {
    this.runs.save(
      Object.assign(this.runs.get(sessionKey), { ruling, ruled_at: this.probe.now(), ruled_by: by }),
    );
    await this.commit(undefined);
  }

  private idleRun(sessionKey: string): Run {
    const run = this.runs.get(sessionKey);
    if (this.runs.ledger.jobs.has(sessionKey)) {
      throw new Refusal("run-busy", "The run is still in progress", "Wait for its report, or stop it.");
    }
    if (!this.runs.isOwn(sessionKey)) throw notTrusted("The run");
    return run;
  }

  private createJob(kind: Job["kind"], session_key: string, question: Question): Job {
    const { message, timeoutSeconds: timeout_seconds, askedBy: asked_by, runId: run_id = randomHex(6) } =
      question;
    const at = this.probe.now();
    return { run_id, session_key, kind, at, message: this.probe.redact(message), timeout_seconds, asked_by };
  }

  /** Waits for the flush even with no line to add: a redelivery must not be acknowledged before its original is safe. */
  private async commit(line: LedgerLine | undefined): Promise<void> {
    const { ledger } = this.runs;
    const job = line?.job;
    if (job && ledger.jobs.size >= this.probe.settings.maxQueue) {
      throw new Refusal("queue-full", `${ledger.jobs.size} turns are waiting`, "Send it again later.");
    }
    try {
      if (line) ledger.record(line);
      await ledger.flush();
    } catch (error) {
      throw new Refusal(
        "not-recorded",
        `The ledger could not be written: ${errorMessage(error)}`,
        "Send it again.",
      );
    } finally {
      if (job && ledger.jobs.get(job.session_key) === job) this.queue.add(job);
    }
  }
}

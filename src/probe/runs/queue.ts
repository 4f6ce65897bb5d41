import { errorMessage, Refusal } from "../../refusal.ts";
import { pause } from "../../store/timers.ts";
import type { ProbeContext } from "../context.ts";
import type { Job } from "./records.ts";
import type { Runs } from "./store.ts";
import { Interruption } from "./turn.ts";

const RETRY_MS = 5000;

interface Lane {
  waiting: Set<Job>;
  free: number;
}

/** Carries a job to its report. Called again if it throws, so it must pick up where the files stand. */
export type RunJob = (job: Job, control: AbortController) => Promise<void>;

/** Starts the ledger's jobs in order, a few at a time. */
export class Queue {
  private readonly turns: Lane;
  /** Jobs that only have to report themselves do not wait behind investigations. */
  private readonly reports: Lane = { waiting: new Set(), free: 1 };
  private readonly active = new Set<Promise<void>>();
  private readonly controls = new Map<string, AbortController>();
  private closed = false;

  constructor(
    private readonly probe: ProbeContext,
    private readonly runs: Runs,
    private readonly runJob: RunJob,
  ) {
    this.turns = { waiting: new Set(), free: probe.settings.maxConcurrent };
  }

  get running(): number {
    return this.probe.settings.maxConcurrent - this.turns.free;
  }

  get queued(): number {
    return this.turns.waiting.size;
  }

  add(job: Job, onlyReports = job.refused): void {
    const lane = onlyReports ? this.reports : this.turns;
    lane.waiting.add(job);
    this.runs.announce(job.session_key);
    this.startWaiting(lane);
  }

  /** Resumes the jobs of an earlier process. Those that it had started are orphans. */
  resume(): void {
    for (const job of [...this.runs.ledger.jobs.values()]) {
      const started = this.probe.tryOrLog(() => this.runs.get(job.session_key).started_at !== null);
      this.add(job, job.refused || job.orphaned || started);
    }
  }

  stop(sessionKey: string): void {
    this.runs.get(sessionKey);
    const job = this.runs.ledger.jobs.get(sessionKey);
    if (!job) throw new Refusal("run-idle", "The run is not in progress", "There is nothing to stop.");
    this.abortController(job).abort(new Interruption("stopped", "stopped by an operator"));
    if (this.turns.waiting.delete(job)) this.add(job, true);
  }

  /** Interrupts the turns under way, so that they are priced and reported. Waiting jobs stay in the ledger. */
  async close(): Promise<void> {
    this.closed = true;
    for (const control of this.controls.values()) {
      control.abort(new Interruption("stopped", "stopped by a shutdown of the service"));
    }
    await Promise.all(this.active);
  }

  private abortController({ run_id }: Job): AbortController {
    if (!this.controls.has(run_id)) this.controls.set(run_id, new AbortController());
    return this.controls.get(run_id)!;
  }

  private startWaiting(lane: Lane): void {
    if (lane.free === 0 || this.closed) return;
    for (const job of lane.waiting) {
      if (lane.free === 0) return;
      lane.waiting.delete(job);
      lane.free--;
      const done: Promise<void> = this.runUntilRecorded(job).finally(() => {
        this.active.delete(done);
        this.controls.delete(job.run_id);
        lane.free++;
        this.startWaiting(lane);
      });
      this.active.add(done);
    }
  }

  private async runUntilRecorded(job: Job): Promise<void> {
    const control = this.abortController(job);
    // Yield, so that a series of quick jobs cannot keep the webhooks from answering.
    await pause(0);
    while (true) {
      try {
        return await this.runJob(job, control);
      } catch (error) {
        this.probe.log(
          `${job.session_key} could not be recorded, and is tried again: ${errorMessage(error)}`,
        );
        if (this.closed) return;
        await pause(RETRY_MS);
      }
    }
  }
}

import { errorMessage } from "../../refusal.ts";
import { within } from "../../store/timers.ts";
import type { ProbeContext } from "../context.ts";
import type { Runs } from "../runs/store.ts";
import type { Destination } from "./destinations.ts";
import type { Report } from "./report.ts";
import {
  isOwnReport,
  readReport,
  readReports,
  reportPath,
  type StoredReport,
  writeReport,
} from "./stored_reports.ts";

/** Seconds before the second attempt, the third and so on. The last repeats until the report is taken. */
const WAITS = [2, 5, 15, 60, 300];
const ALARM_AFTER_ATTEMPTS = 3;
const MAX_QUIET_SECONDS = 3600;

const OUTLOOK = {
  retry: "it stays in the outbox",
  hold: "it stays in the outbox until a later report is taken, or the next start",
  drop: "it is not sent again, and stays in the console",
};

export interface PendingReport {
  id: string;
  name: string;
  sessionKey: string;
  title: string;
  attempts: number;
  /** Undefined while it is being sent, and infinite while it is held. */
  due?: number;
}

/** Delivers one destination's reports, across restarts: at least once. */
export class Sender {
  readonly waiting = new Map<string, PendingReport>();
  private readonly sending = new Set<Promise<void>>();
  private timer?: ReturnType<typeof setTimeout>;
  private quietUntil = 0;
  private closed = false;

  constructor(
    private readonly probe: ProbeContext,
    private readonly runs: Runs,
    private readonly destination: Destination,
    private readonly alarm: (entry: PendingReport, error: string) => Promise<void>,
  ) {}

  resume(): void {
    for (const stored of readReports(this.probe, this.destination.prefix)) {
      if (!isOwnReport(this.probe, stored)) continue;
      this.enqueue(stored);
      this.keepQuiet((stored.not_before ?? 0) - this.probe.now());
    }
    this.sendDue();
  }

  add(report: Report): void {
    const { probe, destination } = this;
    const { report_id: id, session_key, alert_name: title } = report.meta;
    if (!destination.url || this.waiting.has(id)) return;
    const turn = this.runs.find(session_key)?.turns.findLast(({ run_id }) => run_id === id);
    const payload = destination.format(report, turn);
    const name = destination.prefix + id;
    const stored = {
      schemaVersion: 1,
      id,
      name,
      session_key,
      title,
      created_at: probe.now(),
      payload,
    } as const;
    probe.trust.record("report", name, payload);
    writeReport(probe, stored);
    this.enqueue(stored);
    this.sendDue();
  }

  /** Waits briefly for the reports that are being sent. The rest go out after the next start. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await within(3000, Promise.all(this.sending));
  }

  private enqueue({ id, session_key: sessionKey, title }: StoredReport): void {
    const name = this.destination.prefix + id;
    this.waiting.set(id, { id, name, sessionKey, title, attempts: 0, due: 0 });
  }

  private keepQuiet(seconds: number): void {
    const until = performance.now() + 1000 * Math.min(seconds, MAX_QUIET_SECONDS);
    this.quietUntil = Math.max(this.quietUntil, until);
  }

  /** The wait is stored with the report, so that a restart keeps to it too. */
  private postpone({ name }: PendingReport, seconds: number): void {
    this.keepQuiet(seconds);
    const stored = readReport(this.probe, name);
    const not_before = this.probe.now() + Math.min(seconds, MAX_QUIET_SECONDS);
    if (stored) writeReport(this.probe, { ...stored, not_before });
  }

  /** Sends what is due, and sets the timer for what is not. */
  private sendDue(): void {
    clearTimeout(this.timer);
    if (this.closed || !this.destination.url) return;
    const now = performance.now();
    const started = new Set<string>();
    let next = Infinity;
    for (const entry of this.waiting.values()) {
      if (this.sending.size >= this.destination.atOnce) return;
      const due = Math.max(entry.due ?? 0, this.quietUntil);
      // One run's reports leave in order, unless the earlier one is waiting for another attempt.
      if (entry.due === undefined || started.has(entry.sessionKey)) started.add(entry.sessionKey);
      else if (due > now) next = Math.min(next, due);
      else {
        started.add(entry.sessionKey);
        const attempt: Promise<void> = this.attempt(entry).finally(() => {
          this.keepQuiet(this.destination.gapMs / 1000);
          this.sending.delete(attempt);
          this.sendDue();
        });
        this.sending.add(attempt);
      }
    }
    if (next < Infinity) this.timer = setTimeout(() => this.sendDue(), next - now);
  }

  private async attempt(entry: PendingReport): Promise<void> {
    const { probe, destination } = this;
    entry.due = undefined;
    try {
      const stored = readReport(probe, entry.name);
      if (!stored || !isOwnReport(probe, stored)) return void this.waiting.delete(entry.id);
      await destination.send(stored.payload, entry.id);
      this.noteOnRun(entry, "sent");
      this.remove(entry);
      for (const other of this.waiting.values()) if (other.due === Infinity) other.due = 0;
    } catch (error) {
      await this.fail(entry, error).catch((error) => probe.log(errorMessage(error)));
    }
  }

  private async fail(entry: PendingReport, error: unknown): Promise<void> {
    const { probe, destination } = this;
    const why = probe.redact(errorMessage(error));
    const { action, waitSeconds } = destination.remedy(error);
    const backoff = WAITS[entry.attempts++] ?? WAITS.at(-1)!;
    entry.due = action === "retry" ? performance.now() + 1000 * backoff : Infinity;
    if (waitSeconds !== undefined) {
      // The receiver's own wait takes the place of the backoff.
      entry.due = 0;
      this.postpone(entry, waitSeconds);
    }
    if (entry.attempts === 1 || action !== "retry") {
      const report = `The report of ${entry.sessionKey}`;
      probe.log(`${report} was not delivered to ${destination.name} (${why}); ${OUTLOOK[action]}`);
    }
    this.noteOnRun(entry, `${action === "retry" ? "failed" : "refused"}: ${why}`);
    if (action === "drop") this.remove(entry);
    if (entry.attempts >= ALARM_AFTER_ATTEMPTS || action !== "retry") await this.alarm(entry, why);
  }

  private remove({ id, name }: PendingReport): void {
    this.probe.system.remove(reportPath(this.probe, name));
    this.probe.trust.record("report", name, undefined);
    this.waiting.delete(id);
  }

  /** Only if this is the report of the run's latest turn. */
  private noteOnRun({ id, sessionKey }: PendingReport, status: string): void {
    const { runs, destination: { statusField } } = this;
    if (runs.ledger.runs.get(sessionKey)?.run_id !== id) return;
    this.probe.tryOrLog(() => {
      const run = runs.get(sessionKey);
      if (run[statusField] !== status) runs.save(Object.assign(run, { [statusField]: status }));
    }, `The delivery of ${sessionKey} was not noted`);
  }
}

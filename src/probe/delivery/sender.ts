import { errorMessage } from "../../refusal.ts";
import { writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { within } from "../../store/timers.ts";
import type { ProbeContext } from "../context.ts";
import type { Runs } from "../runs/store.ts";
import type { Destination } from "./destinations.ts";
import { isOwnLetter, letterPath, readLetter, readLetters } from "./letters.ts";
import type { Report } from "./report.ts";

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
  sessionKey: string;
  title: string;
  attempts: number;
  /** Undefined while it is being sent, and infinite while it is held. */
  due?: number;
}

/** Delivers one destination's letters, across restarts: at least once. */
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
    for (const letter of readLetters(this.probe, this.destination.prefix)) {
      if (!isOwnLetter(this.probe, letter)) continue;
      this.enqueue(letter.id, letter.session_key, letter.title);
      this.keepQuiet((letter.not_before ?? 0) - this.probe.now());
    }
    this.pump();
  }

  add(report: Report): void {
    const { probe, destination } = this;
    const { report_id: id, session_key, alert_name: title } = report.meta;
    if (!destination.url || this.waiting.has(id)) return;
    const turn = this.runs.find(session_key)?.turns.findLast(({ run_id }) => run_id === id);
    const payload = destination.format(report, turn);
    const letter = { schemaVersion: 1, id, session_key, title, created_at: probe.now(), payload };
    probe.trust.record("report", destination.prefix + id, payload);
    writeRecord(probe.system, letterPath(probe, destination.prefix + id), letter, PRIVATE);
    this.enqueue(id, session_key, title);
    this.pump();
  }

  /** Waits briefly for the reports that are being sent. The rest go out after the next start. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await within(3000, Promise.all(this.sending));
  }

  private enqueue(id: string, sessionKey: string, title: string): void {
    this.waiting.set(id, { id, sessionKey, title, attempts: 0, due: 0 });
  }

  private keepQuiet(seconds: number): void {
    this.quietUntil = Math.max(
      this.quietUntil,
      performance.now() + 1000 * Math.min(seconds, MAX_QUIET_SECONDS),
    );
  }

  /** The wait is written into the letter, so that a restart keeps to it too. */
  private postpone({ id }: PendingReport, seconds: number): void {
    const { probe, destination: { prefix } } = this;
    this.keepQuiet(seconds);
    const { name, ...letter } = readLetter(probe, prefix + id) ?? {};
    const not_before = probe.now() + Math.min(seconds, MAX_QUIET_SECONDS);
    if (name) writeRecord(probe.system, letterPath(probe, name), { ...letter, not_before }, PRIVATE);
  }

  private pump(): void {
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
          this.pump();
        });
        this.sending.add(attempt);
      }
    }
    if (next < Infinity) this.timer = setTimeout(() => this.pump(), next - now);
  }

  private async attempt(entry: PendingReport): Promise<void> {
    const { probe, destination } = this;
    entry.due = undefined;
    try {
      const letter = readLetter(probe, destination.prefix + entry.id);
      if (!letter || !isOwnLetter(probe, letter)) return void this.waiting.delete(entry.id);
      await destination.send(letter.payload, entry.id);
      this.mark(entry, "sent");
      this.remove(entry);
      for (const other of this.waiting.values()) if (other.due === Infinity) other.due = 0;
    } catch (error) {
      await this.fail(entry, error).catch((error) => probe.log(errorMessage(error)));
    }
  }

  private async fail(entry: PendingReport, error: unknown): Promise<void> {
    const { probe, destination } = this;
    const why = probe.redact(errorMessage(error));
    const remedy = destination.remedy(error);
    const action = typeof remedy === "string" ? remedy : "retry";
    const backoff = WAITS[entry.attempts++] ?? WAITS.at(-1)!;
    entry.due = action !== "retry" ? Infinity : remedy === "retry" ? performance.now() + 1000 * backoff : 0;
    if (typeof remedy !== "string") this.postpone(entry, remedy.waitSeconds);
    if (entry.attempts === 1 || action !== "retry") {
      const report = `The report of ${entry.sessionKey}`;
      probe.log(`${report} was not delivered to ${destination.name} (${why}); ${OUTLOOK[action]}`);
    }
    this.mark(entry, `${action === "retry" ? "failed" : "refused"}: ${why}`);
    if (action === "drop") this.remove(entry);
    if (entry.attempts >= ALARM_AFTER_ATTEMPTS || action !== "retry") await this.alarm(entry, why);
  }

  private remove({ id }: PendingReport): void {
    const { probe, destination: { prefix } } = this;
    probe.system.remove(letterPath(probe, prefix + id));
    probe.trust.record("report", prefix + id, undefined);
    this.waiting.delete(id);
  }

  /** Notes the delivery on the run, if this is the report of its latest turn. */
  private mark({ id, sessionKey }: PendingReport, status: string): void {
    const { runs, destination: { statusField } } = this;
    if (runs.ledger.runs.get(sessionKey)?.run_id !== id) return;
    this.probe.tryOrLog(() => {
      const run = runs.get(sessionKey);
      if (run[statusField] !== status) runs.save(Object.assign(run, { [statusField]: status }));
    }, `The delivery of ${sessionKey} was not noted`);
  }
}

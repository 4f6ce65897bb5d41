import * as z from "zod";
import { readRecord, writeRecord } from "../../store/records.ts";
import { errorMessage } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { oneLine } from "../../text/strings.ts";
import { schemaVersion } from "../runs/records.ts";
import type { Runs } from "../runs/store.ts";
import { type ProbeContext, within } from "../context.ts";
import type { Report } from "./report.ts";
import { signatureHeaders } from "./signature.ts";

/** Seconds before the second attempt, the third and so on. The last repeats until the report is taken. */
const WAITS = [2, 5, 15, 60, 300];
const ALARM_AFTER_ATTEMPTS = 3;
const TIMEOUT_MS = 15_000;
const AT_ONCE = 4;

export const letterSchema = z.looseObject({
  schemaVersion,
  id: z.string().regex(/^[\w-]+$/),
  session_key: z.string(),
  title: z.string(),
  created_at: z.number(),
  payload: z.unknown(),
});

type Letter = z.infer<typeof letterSchema>;

export function isOwnLetter({ trust }: ProbeContext, { id, payload }: Letter): boolean {
  return trust.owns("report", id, payload ?? null);
}

export function readLetters({ system, path, log }: ProbeContext): Letter[] {
  return system.list(path("outbox")).filter(({ name }) => name.endsWith(".json")).flatMap(({ name }) => {
    try {
      return readRecord(system, path("outbox", name), { schema: letterSchema }) ?? [];
    } catch (error) {
      log(errorMessage(error));
      return [];
    }
  });
}

interface PendingReport {
  id: string;
  sessionKey: string;
  attempts: number;
  /** Undefined while it is being sent. */
  due?: number;
}

export type Delivery = (url: string, init: RequestInit) => Promise<Response>;

/** Reports wait in `outbox/` until the callback has taken them, across restarts: at least once, with one id. */
export class Outbox {
  private readonly waiting = new Map<string, PendingReport>();
  private readonly sending = new Set<Promise<void>>();
  private timer?: ReturnType<typeof setTimeout>;
  private lastAlarm = -Infinity;
  private closed = false;

  constructor(
    private readonly probe: ProbeContext,
    private readonly runs: Runs,
    private readonly post: Delivery,
  ) {}

  get size(): number {
    return this.waiting.size;
  }

  /** Reports whose last attempt failed. */
  get failures(): number {
    return [...this.waiting.values()].filter(({ attempts }) => attempts > 0).length;
  }

  /** Resumes what an earlier process left. */
  resume(): void {
    const letters = readLetters(this.probe).filter((letter) => isOwnLetter(this.probe, letter));
    for (const { id, session_key } of letters.sort((a, b) => a.created_at - b.created_at)) {
      this.waiting.set(id, { id, sessionKey: session_key, attempts: 0, due: 0 });
    }
    this.pump();
  }

  add(payload: Report): void {
    const { report_id: id, session_key, alert_name: title } = payload.meta;
    if (!this.probe.settings.returnUrl || this.waiting.has(id)) return;
    const letter = { schemaVersion: 1, id, session_key, title, created_at: this.probe.now(), payload };
    this.probe.trust.record("report", id, payload);
    writeRecord(this.probe.system, this.recordPath(id), letter, PRIVATE);
    this.waiting.set(id, { id, sessionKey: session_key, attempts: 0, due: 0 });
    this.pump();
  }

  /** Waits briefly for the reports that are being sent. The rest go out after the next start. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await within(3000, Promise.all(this.sending));
  }

  private recordPath(id: string): string {
    return this.probe.path("outbox", `${id}.json`);
  }

  private pump(): void {
    clearTimeout(this.timer);
    if (this.closed || !this.probe.settings.returnUrl) return;
    const now = performance.now();
    const started = new Set<string>();
    let next = Infinity;
    for (const entry of this.waiting.values()) {
      if (this.sending.size >= AT_ONCE) return;
      // One run's reports leave in order, unless the earlier one is waiting for another attempt.
      if (entry.due === undefined || started.has(entry.sessionKey)) started.add(entry.sessionKey);
      else if (entry.due > now) next = Math.min(next, entry.due);
      else {
        started.add(entry.sessionKey);
        const attempt: Promise<void> = this.attempt(entry).finally(() => {
          this.sending.delete(attempt);
          this.pump();
        });
        this.sending.add(attempt);
      }
    }
    if (next < Infinity) this.timer = setTimeout(() => this.pump(), next - now);
  }

  private async attempt(entry: PendingReport): Promise<void> {
    const { system, settings, log } = this.probe;
    entry.due = undefined;
    let title = entry.sessionKey;
    try {
      const letter = readRecord(system, this.recordPath(entry.id), { schema: letterSchema });
      if (letter && isOwnLetter(this.probe, letter)) {
        title = letter.title;
        await this.send(settings.returnUrl, letter.payload, { "Idempotency-Key": entry.id });
        this.mark(entry, "sent");
        system.remove(this.recordPath(entry.id));
        this.probe.trust.record("report", entry.id, undefined);
      }
      this.waiting.delete(entry.id);
    } catch (error) {
      // The runtime's message repeats the URL, which may hold a secret.
      const why = oneLine(errorMessage(error).replace(/ for url \(.*?\)/, ""), 200);
      entry.due = performance.now() + 1000 * (WAITS[entry.attempts++] ?? WAITS.at(-1)!);
      if (entry.attempts === 1) {
        log(`The report of ${entry.sessionKey} was not delivered (${why}); it stays in the outbox`);
      }
      this.mark(entry, `failed: ${why}`);
      if (entry.attempts >= ALARM_AFTER_ATTEMPTS) await this.alarm(title, entry, why);
    }
  }

  private async send(url: string, payload: unknown, headers: Record<string, string> = {}): Promise<void> {
    const body = JSON.stringify(payload);
    const signature = signatureHeaders(this.probe.settings.returnSecret, body, this.probe.now());
    const clock = new AbortController();
    const timer = setTimeout(() => clock.abort(new Error("no answer in 15 s")), TIMEOUT_MS);
    const response = await this.post(url, {
      method: "POST",
      body,
      headers: { "Content-Type": "application/json", ...signature, ...headers },
      redirect: "manual",
      signal: clock.signal,
    }).finally(() => clearTimeout(timer));
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  }

  /** Notes the delivery on the run, if this is the report of its latest turn. */
  private mark({ id, sessionKey }: PendingReport, status: string): void {
    const summary = this.runs.ledger.runs.get(sessionKey);
    if (summary?.run_id !== id || summary.return_status === status) return;
    try {
      this.runs.save(Object.assign(this.runs.get(sessionKey), { return_status: status }));
    } catch (error) {
      this.probe.log(`The delivery of ${sessionKey} was not noted: ${errorMessage(error)}`);
    }
  }

  private async alarm(title: string, { sessionKey }: PendingReport, error: string): Promise<void> {
    const { settings, now, log } = this.probe;
    if (!settings.alarmUrl || now() - this.lastAlarm < settings.alarmMinIntervalSeconds) return;
    this.lastAlarm = now();
    const text = `keryx probe cannot deliver the report "${title}": ${error}. Reports waiting: ${this.size}.`;
    await this.send(settings.alarmUrl, { text, session_key: sessionKey, error, waiting: this.size })
      .catch(() => log("The alarm could not be delivered either"));
  }
}

import { readJsonLines } from "../../store/jsonl.ts";
import { checkRecord } from "../../store/records.ts";
import { errorMessage } from "../../refusal.ts";
import { isObject } from "../../text/strings.ts";
import type { ProbeContext } from "../context.ts";
import { GroupLog } from "./group_log.ts";
import { higherLevel } from "./levels.ts";
import { type Job, type LedgerLine, ledgerLineSchema, type Receipt, type Summary } from "./records.ts";
import { queuedSummary } from "./summary.ts";

const alertKey = ({ source, title }: { source: string; title: string }) => `${source}\n${title}`;

function parseLedgerLine(value: unknown, path: string): LedgerLine | undefined {
  if (!isObject(value)) return undefined;
  // Refuses a later release's log by name.
  if (Number(value.schemaVersion) > 1) checkRecord(value, { schema: ledgerLineSchema }, path);
  // Nearly every line is a summary, and the schema would double the time that they add to a start.
  const { run, job } = value;
  const isSummary = !job && isObject(run) && typeof run.session_key === "string" && Array.isArray(run.turns);
  return isSummary ? value : ledgerLineSchema.safeParse(value).data;
}

/**
 * The queue, and an index of every run, in memory and in one log. A webhook decides from memory, records one
 * line and answers when that line is flushed; the files in `results/` are written later.
 */
export class Ledger {
  /** By session key, oldest first. */
  readonly runs = new Map<string, Summary>();
  /** By session key, in the order of the queue. A run has at most one. */
  readonly jobs = new Map<string, Job>();
  /** Jobs that this service did not queue. They stay in the log, and do not start. */
  readonly untrusted = new Map<string, Job>();
  readonly receipts = new Map<string, Receipt>();
  /** False if the log was absent or had a damaged line, so that `results/` may know of more runs. */
  readonly whole: boolean;
  private readonly newest = new Map<string, string>();
  /** The keys of the jobs that have ended since the last flush. */
  private readonly closed = new Set<string>();
  private readonly log: GroupLog;

  constructor(private readonly probe: ProbeContext) {
    const path = probe.path("ledger.jsonl");
    const { values, skipped } = readJsonLines(probe.system, path, (value) => parseLedgerLine(value, path));
    for (const line of values) this.apply(line);
    for (const [key, job] of this.jobs) {
      if (probe.trust.owns("job", key, job)) continue;
      this.jobs.delete(key);
      this.untrusted.set(key, job);
    }
    const size = probe.system.stat(path)?.size;
    const live = Math.min(1, (this.runs.size + this.receipts.size + this.jobs.size) / (values.length || 1));
    const bytes = size ?? 0;
    this.log = new GroupLog(probe.system, path, () => this.snapshot(), bytes * live, bytes * (1 - live));
    this.whole = size !== undefined && skipped === 0;
    if (!this.whole) this.log.rewriteSoon();
  }

  /** Takes effect at once. Await `flush` before telling anyone outside. */
  record(line: LedgerLine): void {
    const { job, closed } = line;
    if (job) this.probe.trust.record("job", job.session_key, job);
    if (job) this.untrusted.delete(job.session_key);
    this.apply(line);
    this.log.add({ schemaVersion: 1, ...line, recorded: job && true });
    if (closed) this.closed.add(closed);
  }

  async flush(): Promise<void> {
    const { trust } = this.probe;
    const closed = [...this.closed];
    await Promise.all([this.log.flush(), trust.flush()]);
    // Only now: a kill before this must find the job still the service's own.
    for (const key of closed) {
      if (this.closed.delete(key) && !this.jobs.has(key)) trust.record("job", key, undefined);
    }
  }

  /** For lines that a restart can work out again, so that nobody need wait for them. */
  flushSoon(): void {
    this.flush().catch((error) => this.probe.log(`The ledger could not be written: ${errorMessage(error)}`));
  }

  /** The latest run that an alert with this source and title started. */
  findNewest(alert: { source: string; title: string }): Summary | undefined {
    return this.runs.get(this.newest.get(alertKey(alert)) ?? "");
  }

  forget(keys: ReadonlySet<string>): void {
    for (const key of keys) this.runs.delete(key);
    for (const [key, receipt] of this.receipts) if (keys.has(receipt.session_key)) this.receipts.delete(key);
    for (const [alert, key] of this.newest) if (keys.has(key)) this.newest.delete(alert);
    this.log.rewriteSoon();
  }

  async close(): Promise<void> {
    await this.flush().finally(() => this.log.close());
  }

  private apply({ job, event, run, closed }: LedgerLine): void {
    if (job) {
      this.jobs.set(job.session_key, job);
      this.put(queuedSummary(job, this.runs.get(job.session_key)));
    }
    if (event) this.receipts.set(event.key, event);
    if (event?.coalesced) this.noteRefire(event);
    if (run) this.put(run);
    if (closed) this.jobs.delete(closed);
  }

  private noteRefire({ session_key, at, level }: Receipt): void {
    const run = this.runs.get(session_key);
    if (!run || at < (run.refired_at ?? 0)) return;
    this.runs.set(session_key, { ...run, refired_at: at, level: higherLevel(run.level, level ?? run.level) });
  }

  private put(run: Summary): void {
    const earlier = this.runs.get(run.session_key);
    if (run.origin === "relay" && !earlier) this.newest.set(alertKey(run), run.session_key);
    // A re-fire is recorded here alone, so a summary made from the case file knows nothing of it.
    const { refired_at, level } = earlier ?? run;
    this.runs.set(run.session_key, earlier && refired_at ? { ...run, refired_at, level } : run);
  }

  private snapshot(): LedgerLine[] {
    return [
      ...[...this.runs.values()].map((run) => ({ schemaVersion: 1 as const, run })),
      ...[...this.receipts.values()].map((event) => ({ schemaVersion: 1 as const, event })),
      ...[...this.untrusted.values()].map((job) => ({ schemaVersion: 1 as const, job })),
      ...[...this.jobs.values()].map((job) => ({ schemaVersion: 1 as const, job, recorded: true })),
    ];
  }
}

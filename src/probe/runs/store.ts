import { sha256 } from "../../store/digest.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import type { ProbeContext } from "../context.ts";
import { Ledger } from "./ledger.ts";
import { type Job, type Run, runSchema, type Step, type Summary } from "./records.ts";
import { queuedRun, summarizeRun } from "./summary.ts";
import { fileEntryName } from "../../store/trust.ts";

/** Keys that can be a file name as they are. macOS and Windows ignore letter case, and Windows forbids `:`. */
const PLAIN_KEY = Deno.build.os === "linux"
  ? /^\w[\w.:-]{0,200}$/
  : Deno.build.os === "darwin"
  ? /^[a-z0-9][a-z0-9_.:-]{0,200}$/
  : /^[a-z0-9][a-z0-9_-]{4,100}$/;

/** No two keys share a name: a plain one never holds `~`, and the others end in the key's digest. */
function runFileName(key: string): string {
  if (PLAIN_KEY.test(key)) return `${key}.json`;
  return `${key.replace(/[^\w-]+/g, "_").slice(0, 80)}~${sha256(key).slice(0, 16)}.json`;
}

export type Listener = (sessionKey: string, step?: Step) => void;

/** The case files in `results/`, with the ledger kept in step. */
export class Runs {
  readonly ledger: Ledger;
  /** Told of every change to a run. */
  readonly listeners = new Set<Listener>();
  /** Counts changes, for those who ask rather than listen. */
  changes = 0;
  /** Runs whose turn is under way. Their steps reach the file when it ends. */
  private readonly live = new Map<string, Run>();

  constructor(private readonly probe: ProbeContext) {
    this.ledger = new Ledger(probe);
    if (!this.ledger.whole) this.reindex();
  }

  recordPath(key: string): string {
    return this.probe.path("results", this.ledger.runs.get(key)?.file ?? runFileName(key));
  }

  find(key: string): Run | undefined {
    if (!this.ledger.runs.has(key)) return undefined;
    const run = this.live.get(key) ??
      readRecord(this.probe.system, this.recordPath(key), { schema: runSchema });
    const job = this.ledger.jobs.get(key);
    const found = job && job.run_id !== run?.run_id ? queuedRun(job, run) : run;
    return found && this.raiseLevel(found);
  }

  get(key: string): Run {
    const run = this.find(key);
    if (run) return run;
    throw new Refusal("run-not-found", `No run has the key ${key}`, "GET /v1/runs lists them.");
  }

  /** False for a case file that a repository or an archive brought. It can be read, and no turn builds on it. */
  isOwn(key: string): boolean {
    return !this.ledger.untrusted.has(key) && this.probe.trust.ownsFile(this.recordPath(key));
  }

  /** The record that a job works on, until `release`. A damaged or untrusted file is set aside, so the job can go on. */
  hold(job: Job): Run {
    const { system, trust, host: { roots }, log } = this.probe;
    const key = job.session_key;
    const path = this.recordPath(key);
    if (!this.live.has(key) && !this.isOwn(key)) {
      system.rename(path, `${path}.${job.run_id}.untrusted`);
      trust.append({ [fileEntryName(roots, path)]: null });
    }
    let run: Run;
    try {
      run = this.get(key);
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "corrupt-record")) throw error;
      system.rename(path, `${path}.${job.run_id}.damaged`);
      log(`${path} is damaged and was renamed`);
      run = queuedRun(job, undefined);
    }
    this.live.set(key, run);
    return run;
  }

  release(key: string): void {
    this.live.delete(key);
  }

  save(run: Run): void {
    const key = run.session_key;
    writeRecord(this.probe.system, this.recordPath(key), this.raiseLevel(run), PRIVATE);
    this.ledger.record({ run: summarizeRun(run, this.ledger.runs.get(key)?.file) });
    this.ledger.flushSoon();
    this.announce(key);
  }

  announce(key: string, step?: Step): void {
    this.changes++;
    for (const listener of this.listeners) listener(key, step);
  }

  /** The ledger is the first to hear of a re-fire at a higher level. */
  private raiseLevel(run: Run): Run {
    const summary = this.ledger.runs.get(run.session_key);
    if (summary?.refired_at) run.meta.level = summary.level;
    return run;
  }

  /** Indexes the files that the ledger does not know: all of them, in a folder that hookprobe filled. */
  private reindex(): void {
    const { probe, ledger } = this;
    const fileName = (run: Summary) => run.file ?? runFileName(run.session_key);
    const known = new Set([...ledger.runs.values()].map(fileName));
    const found = probe.system.list(probe.path("results")).flatMap(({ name }) => {
      if (!name.endsWith(".json") || known.has(name)) return [];
      const path = probe.path("results", name);
      const run = probe.tryOrLog(() => readRecord(probe.system, path, { schema: runSchema }), "Not indexed");
      return run ? [summarizeRun(run, name === runFileName(run.session_key) ? undefined : name)] : [];
    });
    for (const run of found.sort((a, b) => a.created_at - b.created_at)) {
      const { session_key, run_id, created_at: at } = run;
      const kind = run.origin === "relay" ? "alert" : "task";
      const orphan: Job = { session_key, run_id, at, kind, orphaned: true };
      const isOrphan = run.status === "running" && probe.trust.ownsFile(probe.path("results", fileName(run)));
      ledger.record({ run, job: isOrphan ? orphan : undefined });
    }
  }
}

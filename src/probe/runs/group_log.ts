import { endsInNewline, formatJsonLines } from "../../store/jsonl.ts";
import { writeAll } from "../../store/runtime.ts";
import { PRIVATE, type System } from "../../store/system.ts";
import { encode } from "../../text/strings.ts";

/** Below this many appended bytes a rewrite would gain nothing. */
const MIN_GARBAGE = 1 << 20;

/**
 * An append-only log whose flushes are shared: what is added while one flush is under way goes out with the
 * next. Once it has grown by a quarter, it is replaced with `snapshot()`, the lines that say the same.
 */
export class GroupLog {
  private file?: Deno.FsFile;
  private pending: unknown[] = [];
  private latest: Promise<void> = Promise.resolve();
  private next?: Promise<void>;

  /** `kept` is about how many of the file's bytes a rewrite would keep, and `garbage` how many it would not. */
  constructor(
    private readonly system: System,
    private readonly path: string,
    private readonly snapshot: () => unknown[],
    private kept: number,
    private garbage: number,
  ) {}

  add(value: unknown): void {
    this.pending.push(value);
  }

  /** Resolves once everything added so far is on disk. After a failure the lines wait for the next call. */
  flush(): Promise<void> {
    if (this.pending.length === 0) return this.latest;
    const write = () => this.write();
    return this.next ??= this.latest = this.latest.then(write, write);
  }

  /** Replaces the file with the snapshot at the next flush. */
  rewriteSoon(): void {
    this.garbage = Infinity;
    this.add({ schemaVersion: 1 });
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }

  private async write(): Promise<void> {
    const batch = this.pending;
    this.pending = [];
    this.next = undefined;
    try {
      if (this.garbage > Math.max(MIN_GARBAGE, this.kept / 4)) this.rewrite();
      else await this.append(formatJsonLines(batch));
    } catch (error) {
      // Part of the batch may be in the file, so the next attempt starts afresh.
      this.rewriteSoon();
      throw error;
    }
  }

  private async append(lines: string): Promise<void> {
    if (!this.file) {
      this.file = this.system.open(this.path, { ...PRIVATE, read: true, append: true, create: true });
      if (!endsInNewline(this.file)) lines = `\n${lines}`;
    }
    writeAll(this.file, encode(lines));
    this.garbage += lines.length;
    await this.file.syncData();
  }

  private rewrite(): void {
    const lines = formatJsonLines(this.snapshot());
    this.close();
    this.system.write(this.path, lines, PRIVATE);
    this.kept = lines.length;
    this.garbage = 0;
  }
}

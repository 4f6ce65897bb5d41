// Appends to the day's file. All paths are opened up front, so that the hook can give up its permissions.
import { parseFields, tryParseJson } from "../../store/jsonl.ts";
import { countLineEnds, fileSize, readAt, readTail } from "../../store/open_file.ts";
import type { Roots } from "../../store/roots.ts";
import { lockWithin, writeAll } from "../../store/runtime.ts";
import type { System } from "../../store/system.ts";
import { decode, encode, isObject } from "../../text/strings.ts";
import type { Observation } from "./event.ts";
import { captureDir, observationsDir } from "../../store/layout.ts";
import { MAX_EVENTS_PER_FILE } from "./settings.ts";
import { utcDay } from "../../store/days.ts";

/** Hooks that run at once could fill a file with less room than this, so the next one is opened too. */
const SPARE_ROOM = 256;
/** The two deliveries of one event come together, so the first is near the end of the file. */
const TAIL_BYTES = 32 << 10;
const COUNTER_BYTES = 4096;
const LOCK_WAIT_MS = 1000;

/** By day: so many lines in the file's first so many bytes. Only a cache, which spares counting them. */
type Counts = Record<string, [lines: number, bytes: number]>;

function countLines(file: Deno.FsFile, cached: unknown): number {
  const isCurrent = Array.isArray(cached) && cached[1] === fileSize(file) && Number.isInteger(cached[0]);
  return isCurrent ? cached[0] : countLineEnds(file);
}

/** True when both the shared and the local settings called the hook, and the other call came first. */
function holds(tail: string, event: Observation): boolean {
  const id = event.toolUseId ?? event.eventId;
  return id !== undefined && tail.includes(`"${id}"`) && tail.split("\n").some((line) => {
    const other = line.includes(`"${id}"`) && tryParseJson(line);
    return isObject(other) &&
      ["event", "sessionId", "toolUseId", "eventId", "inputDigest"].every((key) => other[key] === event[key]);
  });
}

export class DayLog {
  private readonly counter: Deno.FsFile;
  private readonly days: { day: string; file: Deno.FsFile }[] = [];

  /** Opens today's file and, if it is full or nearly so, those of the following days. */
  constructor(system: System, roots: Roots, now: Date) {
    const options = { read: true, write: true, create: true };
    this.counter = system.open(`${captureDir(roots)}/line-counts`, options);
    try {
      const counts = this.readCounts();
      for (let ahead = 0;; ahead++) {
        const day = utcDay(now, ahead);
        const file = system.open(`${observationsDir(roots)}/${day}.jsonl`, { ...options, append: true });
        this.days.push({ day, file });
        if (countLines(file, counts[day]) < MAX_EVENTS_PER_FILE - SPARE_ROOM) break;
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Appends the event in one write, unless it is there already. Needs no permission. Call it once. */
  async append(event: Observation): Promise<void> {
    // Goes on without the lock rather than keep the agent waiting: an append is whole either way.
    await lockWithin(this.counter, LOCK_WAIT_MS).catch(() => {});
    const cached = this.readCounts();
    const counts: Counts = {};
    for (const [index, { day, file }] of this.days.entries()) {
      const lines = countLines(file, cached[day]);
      const size = fileSize(file);
      const tail = decode(readTail(file, TAIL_BYTES));
      if (holds(tail, event)) return;
      counts[day] = [lines, size];
      if (lines >= MAX_EVENTS_PER_FILE && index < this.days.length - 1) continue;
      // A torn last line is closed first, so that it spoils no other.
      const torn = size > 0 && !tail.endsWith("\n");
      const bytes = encode(`${torn ? "\n" : ""}${JSON.stringify(event)}\n`);
      writeAll(file, bytes);
      counts[day] = [lines + (torn ? 2 : 1), size + bytes.length];
      break;
    }
    // Padded over the old counts: emptying the file first would make some file systems flush it.
    const length = fileSize(this.counter);
    this.counter.seekSync(0, Deno.SeekMode.Start);
    writeAll(this.counter, encode(JSON.stringify(counts).padEnd(Math.min(length, COUNTER_BYTES))));
  }

  /** Also releases the lock. */
  close(): void {
    for (const { file } of this.days) file.close();
    this.counter.close();
  }

  private readCounts(): Record<string, unknown> {
    return parseFields(decode(readAt(this.counter, 0, COUNTER_BYTES)));
  }
}

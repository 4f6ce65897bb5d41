// Alerts whose level gets no run. The sender is told `skipped` with a 200, which nobody reads, so they are listed here.
import * as z from "zod";
import { errorMessage } from "../../refusal.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import type { ProbeContext } from "../context.ts";
import { type Alert, schemaVersion } from "../runs/records.ts";
import { EVERY_LEVEL, isEscalated, type Settings } from "../settings.ts";

const FILE = "skipped.json";
const MAX_LISTED = 100;
/** Several times what the list can grow to. */
const MAX_FILE_BYTES = 1 << 20;
const LOG_AGAIN_SECONDS = 3600;
const MAX_LINES_A_MINUTE = 20;
/** A storm of skipped alerts costs one write in this time, and a kill loses no more than that. */
const SAVE_AFTER_MS = 1000;

const entrySchema = z.looseObject({
  source: z.string(),
  title: z.string(),
  level: z.string(),
  count: z.number(),
  first_at: z.number(),
  last_at: z.number(),
});
export const skippedSchema = z.looseObject({ schemaVersion, alerts: z.array(entrySchema) });

type Entry = z.infer<typeof entrySchema>;
export type SkippedAlert = Entry & { hint: string };

const entryKey = ({ source, title, level }: Pick<Entry, "source" | "title" | "level">) =>
  `${source}\n${title}\n${level}`;

/** How to have an alert of this level investigated. */
function describeRemedy(settings: Settings, level: string): string {
  if (isEscalated(settings, level)) return "This level is now investigated, the next time that it is sent.";
  const levels = settings.escalateLevels.join();
  // People paste this into a shell, and the level is a stranger's text.
  return /^[\p{L}\p{N}_.:-]+$/u.test(level)
    ? `To investigate this level, set HOOKPROBE_ESCALATE_LEVELS=${levels},${level} and restart.`
    : `To investigate it, give it one of the levels ${levels} (in Alertmanager, as its severity label), ` +
      `or set HOOKPROBE_ESCALATE_LEVELS=${EVERY_LEVEL} and restart.`;
}

export class SkippedAlerts {
  /** Since the start, repeats included. */
  total = 0;
  /** The one seen longest ago comes first. */
  private readonly entries = new Map<string, Entry>();
  private readonly loggedAt = new WeakMap<Entry, number>();
  private minute = { start: -Infinity, lines: 0 };
  /** Undefined if the file cannot be read. It is then left alone, and is no reason to refuse alerts. */
  private readonly stored?: z.infer<typeof skippedSchema>;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly probe: ProbeContext) {
    try {
      const format = { schema: skippedSchema, maxBytes: MAX_FILE_BYTES };
      this.stored = readRecord(probe.system, probe.path(FILE), format) ?? { schemaVersion: 1, alerts: [] };
      for (const entry of this.stored.alerts.slice(-MAX_LISTED)) this.entries.set(entryKey(entry), entry);
    } catch (error) {
      probe.log(`${errorMessage(error)}. Until it is moved away, a restart forgets the skipped alerts.`);
    }
  }

  add(alert: Alert): void {
    const { now, redact } = this.probe;
    const name = { source: redact(alert.source), title: alert.title, level: redact(alert.level) };
    const key = entryKey(name);
    const entry = this.entries.get(key) ?? { ...name, count: 0, first_at: now(), last_at: 0 };
    Object.assign(entry, { count: entry.count + 1, last_at: now() });
    this.total++;
    this.entries.delete(key);
    this.entries.set(key, entry);
    if (this.entries.size > MAX_LISTED) this.entries.delete(this.entries.keys().next().value!);
    this.log(entry);
    this.saveSoon();
  }

  /** Latest first. */
  list(): SkippedAlert[] {
    return [...this.entries.values()].reverse()
      .map((entry) => ({ ...entry, hint: describeRemedy(this.probe.settings, entry.level) }));
  }

  forgetBefore(cutoff: number): void {
    for (const [key, { last_at }] of this.entries) {
      if (last_at >= cutoff) continue;
      this.entries.delete(key);
      this.saveSoon();
    }
  }

  close(): void {
    if (this.timer !== undefined) this.save();
  }

  private log(entry: Entry): void {
    const { source, title, level, last_at: now } = entry;
    if (now - (this.loggedAt.get(entry) ?? -Infinity) < LOG_AGAIN_SECONDS) return;
    if (now - this.minute.start >= 60) this.minute = { start: now, lines: 0 };
    if (++this.minute.lines <= MAX_LINES_A_MINUTE) {
      this.loggedAt.set(entry, now);
      const why = level ? `the level ${level} is not escalated` : "it has no level";
      this.probe.log(
        `Skipped "${title}" from ${source}: ${why}. ${describeRemedy(this.probe.settings, level)}`,
      );
    } else if (this.minute.lines === MAX_LINES_A_MINUTE + 1) {
      this.probe.log("More alerts are being skipped. The console and /v1/skipped list them.");
    }
  }

  private saveSoon(): void {
    this.timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  private save(): void {
    const { probe, stored } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!stored) return;
    const record = { ...stored, alerts: [...this.entries.values()] };
    const write = () => writeRecord(probe.system, probe.path(FILE), record, PRIVATE);
    probe.tryOrLog(write, "The skipped alerts could not be written");
  }
}

// Whether capture works. A hook may not print, so this is where its failures show.
import { Refusal, toRefusals, unlessRefused } from "../refusal.ts";
import { utcDay } from "../store/days.ts";
import type { Host } from "../store/host.ts";
import { readJsonLines } from "../store/jsonl.ts";
import { captureFolders, extractMarkPath, observationsDir } from "../store/layout.ts";
import { readRecord } from "../store/records.ts";
import { waitingCandidates } from "./candidates/waiting.ts";
import { DayLog } from "./capture/day_log.ts";
import { dropLogPath } from "./capture/drops.ts";
import { countLines, observationFiles, readEvents } from "./capture/files.ts";
import { digestKey } from "./capture/key.ts";
import { dropSchema, extractMarkSchema } from "./capture/schema.ts";
import { isSwitchedOff, RETENTION_DAYS } from "./capture/settings.ts";
import { promptsEnabled } from "./prompts/choice.ts";

export interface CaptureStatus {
  enabled: boolean;
  /** Whether the person has opted in to having their prompts read. */
  prompts: boolean;
  writable: boolean;
  /** Why the store cannot be written, or part of it cannot be read. */
  problems: Refusal[];
  /** Of live capture. Imported history does not show that a hook works. */
  lastEventAt: string | null;
  events: number;
  notExtracted: number;
  lastExtractAt: string | null;
  dropped: { total: number; reasons: Record<string, number>; lastAt: string | null };
  candidates: { waiting: number; weak: number };
}

/** Does all that the hook does short of appending an event. */
function tryWriting(host: Host): true {
  const { system, roots } = host;
  for (const folder of captureFolders(roots)) {
    system.write(`${folder}/.probe`, "probe");
    system.remove(`${folder}/.probe`);
  }
  digestKey(system, roots);
  if (system.kind(`${observationsDir(roots)}/${utcDay(host.now())}.jsonl`)) {
    new DayLog(system, roots, host.now()).close();
  }
  return true;
}

function countDrops(host: Host): CaptureStatus["dropped"] {
  const oldest = utcDay(host.now(), -RETENTION_DAYS);
  const drops = readJsonLines(host.system, dropLogPath(host.roots), (line) => dropSchema.safeParse(line).data)
    .values.filter(({ at }) => at >= oldest);
  const reasons: Record<string, number> = {};
  for (const { reason } of drops) reasons[reason] = (reasons[reason] ?? 0) + 1;
  return { total: drops.length, reasons, lastAt: drops.at(-1)?.at ?? null };
}

export function lastLiveEvent(host: Host): string | undefined {
  for (const file of observationFiles(host).filter(({ imported }) => !imported).reverse()) {
    const last = [...readEvents(host, file)].findLast(([event]) => event)?.[0];
    if (last) return last.observedAt;
  }
}

type LineCount = { name: string; lines: number };

function readMark({ system, roots }: Host) {
  return readRecord(system, extractMarkPath(roots), { schema: extractMarkSchema });
}

function countFileLines(host: Host): LineCount[] {
  return observationFiles(host).map(({ name, path }) => ({ name, lines: countLines(host, path) }));
}

function sumUnread(files: readonly LineCount[], read: Record<string, number> = {}): number {
  return files.reduce((sum, { name, lines }) => sum + Math.max(0, lines - (read[name] ?? 0)), 0);
}

/** The events that no extraction has read. Zero if that cannot be told; `learn status` says why. */
export function countUnreadEvents(host: Host): number {
  return unlessRefused(() => sumUnread(countFileLines(host), readMark(host)?.lines)) ?? 0;
}

/** Needs write access to the capture folders, which it tries out; with `readOnly` it takes that on trust. */
export function captureStatus(host: Host, { readOnly = false } = {}): CaptureStatus {
  const problems: Refusal[] = [];
  const attempt = <T>(action: () => T): T | undefined => {
    try {
      return action();
    } catch (error) {
      problems.push(
        ...toRefusals(error).filter(({ reason }) => !problems.some((it) => it.reason === reason)),
      );
    }
  };
  const writable = readOnly || (attempt(() => tryWriting(host)) ?? false);
  const mark = attempt(() => readMark(host));
  const files = attempt(() => countFileLines(host)) ?? [];
  const waiting = attempt(() => waitingCandidates(host));
  return {
    enabled: !isSwitchedOff(host),
    prompts: attempt(() => promptsEnabled(host)) ?? false,
    writable,
    problems,
    lastEventAt: attempt(() => lastLiveEvent(host)) ?? null,
    events: files.reduce((sum, { lines }) => sum + lines, 0),
    notExtracted: sumUnread(files, mark?.lines),
    lastExtractAt: mark?.at ?? null,
    dropped: attempt(() => countDrops(host)) ?? { total: 0, reasons: {}, lastAt: null },
    candidates: { waiting: waiting?.shown.length ?? 0, weak: waiting?.hidden.length ?? 0 },
  };
}

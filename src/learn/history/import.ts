// Turns transcripts into the observations that the hook would have made. No transcript is kept.
import type { History } from "../../clients/client.ts";
import type { TranscriptReader } from "../../clients/transcript.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { utcDay } from "../../store/days.ts";
import type { Host } from "../../store/host.ts";
import { importLockPath, observationsDir } from "../../store/layout.ts";
import { isWithin } from "../../store/paths.ts";
import { parseCommandLine } from "../../text/shell/parse.ts";
import type { Observation } from "../capture/event.ts";
import { observationFiles, readEvents } from "../capture/files.ts";
import { buildObservation } from "../capture/observation.ts";
import { createObserver } from "../capture/observe.ts";
import type { Observer } from "../capture/observer.ts";
import { MAX_EVENTS_PER_FILE } from "../capture/settings.ts";
import { readActivities, statedTime } from "./activities.ts";
import {
  fileId,
  findProjectTop,
  findTranscripts,
  normalizeFolder,
  type SkippedFile,
  type Transcript,
} from "./find.ts";
import { KnownEvents } from "./known.ts";
import { OutdatedEvents } from "./outdated.ts";

export interface ImportOptions {
  history: History;
  /** Without it, the client's own history of this project. */
  path?: string;
  /** A UTC day: what happened before it is left out. */
  since?: string;
  progress?(report: ImportReport, total: number): void;
}

export interface ImportReport {
  transcripts: number;
  /** How many sessions gave new events. */
  sessions: number;
  imported: number;
  duplicates: number;
  /** Of the duplicates, those that an earlier release stored and that now have today's facts. */
  updated: number;
  /** Torn, oversized or too deeply nested lines, and records of kinds that hold no event. */
  skipped: { unreadableLines: number; unknownRecords: number };
  unreadableFiles: Refusal[];
  passedOver: SkippedFile[];
}

/** A file is named once, for the last reason found. */
function passOver({ passedOver }: ImportReport, { path }: Transcript, reason: SkippedFile["reason"]): void {
  if (passedOver.at(-1)?.path === path) passedOver.pop();
  passedOver.push({ path, reason });
}

/** Paths become relative to the project as the session knew it. One from elsewhere had the folder it began in. */
export function observerAt(host: Host, cwd: string | undefined): Observer {
  const observer = { ...createObserver(host), parse: parseCommandLine };
  if (cwd === undefined) return observer;
  const own = findProjectTop(host, cwd);
  const top = own ?? normalizeFolder(cwd);
  if (!own && isWithin(top, host.roots.home)) return observer;
  const onWindows = /^[A-Z]:/.test(top) ? [top, top[0]!.toLowerCase() + top.slice(1)] : [];
  const spellings = [top, ...onWindows.flatMap((it) => [it, it.replaceAll("/", "\\")])];
  const projects = [...new Set([...spellings, ...observer.places.projects])];
  return { ...observer, places: { ...observer.places, projects } };
}

function* streamEvents(
  host: Host,
  { path, since = "" }: ImportOptions,
  reader: TranscriptReader,
  transcript: Transcript,
  report: ImportReport,
): Generator<Observation> {
  let observer: Observer | undefined;
  let time = host.system.stat(transcript.path)?.mtime ?? host.now();
  const skip = (kind: keyof ImportReport["skipped"]) => {
    report.skipped[kind]++;
    if (kind === "unreadableLines") passOver(report, transcript, "unreadable-lines");
  };
  for (const activity of readActivities(host.system, reader, transcript.path, skip)) {
    if (!observer) {
      if (path === undefined && !findProjectTop(host, activity.cwd ?? "")) {
        return passOver(report, transcript, "other-project");
      }
      report.transcripts++;
      observer = observerAt(host, activity.cwd);
    }
    time = statedTime(activity) ?? time;
    const event = utcDay(time) >= since && buildObservation(activity, observer, time);
    if (event) yield event;
  }
  if (!observer) passOver(report, transcript, "no-session");
}

/** Imported events go in files of today's date, so that they last as long as today's live ones. */
export function saveImported(host: Host, lines: readonly string[]): void {
  const path = (n: number) =>
    `${observationsDir(host.roots)}/${utcDay(host.now())}.import-${String(n).padStart(4, "0")}.jsonl`;
  for (let at = 0, n = 1; at < lines.length; at += MAX_EVENTS_PER_FILE) {
    while (host.system.exists(path(n))) n++;
    host.system.write(path(n), lines.slice(at, at + MAX_EVENTS_PER_FILE).join(""));
  }
}

/** Needs read access to the transcripts, and write access to the capture folders. Safe to repeat. */
export async function importHistory(host: Host, options: ImportOptions): Promise<ImportReport> {
  const { history, path, progress } = options;
  const newReader = await history.loadReader();
  const report: ImportReport = {
    transcripts: 0,
    sessions: 0,
    imported: 0,
    duplicates: 0,
    updated: 0,
    skipped: { unreadableLines: 0, unknownRecords: 0 },
    unreadableFiles: [],
    passedOver: [],
  };
  const transcripts = findTranscripts(host, history, path, report.passedOver);
  return host.system.withLock(importLockPath(host.roots), async () => {
    // A damaged key stops the import here, and is not blamed on each transcript in turn.
    createObserver(host);
    const known = new KnownEvents();
    const outdated = new OutdatedEvents();
    for (const file of observationFiles(host)) {
      for (const [event, line] of readEvents(host, file)) {
        if (!event) continue;
        known.add(event);
        outdated.add(event, { file, line });
      }
    }
    const sessions = new Set<string>();
    // As text, since a preview that was cut from a long output would keep all of it in memory.
    const batch: string[] = [];
    for (const transcript of transcripts) {
      known.nextTranscript();
      const reader = newReader(fileId(transcript), transcript.cwd);
      const events = streamEvents(host, options, reader, transcript, report);
      for (const event of untilFault(events, report.unreadableFiles)) {
        if (!known.admit(event)) {
          report.duplicates++;
          if (outdated.update(event)) report.updated++;
        } else {
          report.imported++;
          report.sessions = sessions.add(event.sessionId).size;
          if (batch.push(`${JSON.stringify(event)}\n`) === MAX_EVENTS_PER_FILE) {
            saveImported(host, batch.splice(0));
          }
        }
        progress?.(report, transcripts.length);
      }
    }
    saveImported(host, batch);
    await outdated.save(host);
    return report;
  });
}

/** An unreadable transcript is skipped. A failure to write is not caught here. */
function* untilFault<T>(items: Iterable<T>, faults: Refusal[]): Generator<T> {
  try {
    yield* items;
  } catch (error) {
    faults.push(...toRefusals(error));
  }
}

// Turns transcripts into the observations that the hook would have made. No transcript is kept.
import type { History } from "../../clients/client.ts";
import type { TimedActivity, TranscriptReader } from "../../clients/transcript.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { utcDay } from "../../store/days.ts";
import type { Host } from "../../store/host.ts";
import { importLockPath, observationsDir } from "../../store/layout.ts";
import { isWithin } from "../../store/paths.ts";
import { isTooDeep } from "../../text/limits.ts";
import { parseCommandLine } from "../../text/shell/parse.ts";
import { isObject } from "../../text/strings.ts";
import type { Observation } from "../capture/event.ts";
import { observationFiles, readEvents } from "../capture/files.ts";
import { buildObservation } from "../capture/observation.ts";
import { createObserver } from "../capture/observe.ts";
import type { Observer } from "../capture/observer.ts";
import { MAX_EVENTS_PER_FILE } from "../capture/settings.ts";
import {
  fileId,
  findProjectTop,
  namedTranscripts,
  normalizeFolder,
  ownTranscripts,
  type SkippedFile,
  type Transcript,
} from "./find.ts";
import { KnownEvents } from "./known.ts";
import { OutdatedEvents } from "./outdated.ts";
import { readRecords } from "./records.ts";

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

function emptyReport(passedOver: SkippedFile[]): ImportReport {
  const skipped = { unreadableLines: 0, unknownRecords: 0 };
  return {
    transcripts: 0,
    sessions: 0,
    imported: 0,
    duplicates: 0,
    updated: 0,
    skipped,
    unreadableFiles: [],
    passedOver,
  };
}

/** A file is named once, for the last reason found. */
function passOver({ passedOver }: ImportReport, { path }: Transcript, reason: SkippedFile["reason"]): void {
  if (passedOver.at(-1)?.path === path) passedOver.pop();
  passedOver.push({ path, reason });
}

/** False for a record that cannot be read, which then costs no other. */
function tryRead(reader: TranscriptReader, record: unknown): TimedActivity[] | undefined | false {
  try {
    return isObject(record) && reader.read(record);
  } catch {
    return false;
  }
}

function* streamActivities(
  host: Host,
  reader: TranscriptReader,
  transcript: Transcript,
  report: ImportReport,
): Generator<TimedActivity> {
  for (const record of readRecords(host.system, transcript.path)) {
    const found = tryRead(reader, record);
    // A document that holds a whole session was parsed at any depth.
    const shallow = (found || []).filter(({ input, at }) => !isTooDeep(input) && !isTooDeep(at));
    if (found === undefined) report.skipped.unknownRecords++;
    else if (found === false || shallow.length < found.length) {
      report.skipped.unreadableLines++;
      passOver(report, transcript, "unreadable-lines");
    }
    yield* shallow;
  }
}

/** What one transcript holds, unreported. With `ownOnly`, nothing if its session began outside the project. */
export function* readActivities(
  host: Host,
  reader: TranscriptReader,
  transcript: Transcript,
  ownOnly: boolean,
): Generator<TimedActivity> {
  let admitted = !ownOnly;
  for (const activity of streamActivities(host, reader, transcript, emptyReport([]))) {
    admitted ||= findProjectTop(host, activity.cwd ?? "") !== undefined;
    if (!admitted) return;
    yield activity;
  }
}

/** Paths become relative to the project as the session knew it. One from elsewhere had the folder it began in. */
export function observerAt(host: Host, observer: Observer, cwd: string | undefined): Observer {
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
  for (const activity of streamActivities(host, reader, transcript, report)) {
    if (!observer && path === undefined && !findProjectTop(host, activity.cwd ?? "")) {
      return passOver(report, transcript, "other-project");
    }
    if (!observer) report.transcripts++;
    observer ??= observerAt(host, { ...createObserver(host), parse: parseCommandLine }, activity.cwd);
    const stated = new Date(String(activity.at));
    if (stated.getUTCFullYear() < 10_000) time = stated;
    const event = utcDay(time) >= since && buildObservation(activity, observer, time);
    if (event) yield event;
  }
  if (!observer) passOver(report, transcript, "no-session");
}

/** Imported events go in files of today's date, so that they last as long as today's live ones. */
export function saveImported(host: Host, lines: readonly string[]): void {
  const path = (n: number) =>
    `${observationsDir(host.roots)}/${utcDay(host.now())}.import-${String(n).padStart(4, "0")}.jsonl`;
  let n = 1;
  while (host.system.exists(path(n))) n++;
  if (lines.length > 0) host.system.write(path(n), lines.join(""));
}

/** Needs read access to the transcripts, and write access to the capture folders. Safe to repeat. */
export async function importHistory(host: Host, options: ImportOptions): Promise<ImportReport> {
  const { history, path, progress } = options;
  const newReader = await history.loadReader();
  const passedOver: SkippedFile[] = [];
  const transcripts = path === undefined
    ? ownTranscripts(host, history, passedOver)
    : namedTranscripts(host, history, path, passedOver);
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
    const report = emptyReport(passedOver);
    const sessions = new Set<string>();
    // As text, since a preview that was cut from a long output would keep all of it in memory.
    const batch: string[] = [];
    for (const transcript of transcripts) {
      known.nextTranscript();
      const reader = newReader(fileId(transcript), transcript.cwd);
      for (
        const event of guarded(
          streamEvents(host, options, reader, transcript, report),
          report.unreadableFiles,
        )
      ) {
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
function* guarded<T>(items: Iterable<T>, faults: Refusal[]): Generator<T> {
  try {
    yield* items;
  } catch (error) {
    faults.push(...toRefusals(error));
  }
}

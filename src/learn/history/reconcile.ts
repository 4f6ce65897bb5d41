// Asynchronous hooks store events out of order, and lose those that are under way when the client exits. The
// client's transcript has the same calls under the same ids, so it supplies the order and the missing events.
import type { History } from "../../clients/client.ts";
import { historyDirs } from "../../clients/history.ts";
import type { TimedActivity } from "../../clients/transcript.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { utcDay } from "../../store/days.ts";
import { hmacSha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { importLockPath, transcriptMarkPath } from "../../store/layout.ts";
import { isWithin } from "../../store/paths.ts";
import { observationFiles, readEvents } from "../capture/files.ts";
import { buildObservation } from "../capture/observation.ts";
import { createObserver } from "../capture/observe.ts";
import type { Observer } from "../capture/observer.ts";
import { isSwitchedOff, RETENTION_DAYS } from "../capture/settings.ts";
import { callKey, readTranscriptMark, type TranscriptMark } from "../capture/transcript_mark.ts";
import { readActivities, statedTime } from "./activities.ts";
import { findTranscripts } from "./find.ts";
import { observerAt, saveImported } from "./import.ts";

interface SessionTranscript {
  path: string;
  history: History;
  sessionId: string;
  /** Its key in the mark. */
  name: string;
  size: number;
}

/** What is stored of one session. */
interface StoredSession {
  /** The ids of the turns and calls of which the hook itself stored any event. */
  observed: Set<string>;
  /** By `eventKey`: when each call's start and end were stored. */
  times: Map<string, string>;
}

function eventKey({ event, toolUseId }: { event: string; toolUseId?: string | null }): string {
  return `${event === "tool-start" ? "start" : "end"} ${toolUseId}`;
}

/** Those in the folders that the launcher found, and that changed on or after the day `oldest`. */
function listTranscripts(host: Host, history: History, key: string, oldest: string): SessionTranscript[] {
  const dirs = historyDirs(history, host.roots, host.env);
  const folders = new Set(host.found?.filter((path) => dirs.some((dir) => isWithin(dir, path))));
  return [...folders].flatMap((folder) =>
    findTranscripts(host, history, folder).flatMap(({ path }) => {
      const info = host.system.stat(path);
      const sessionId = history.sessionInPath?.exec(path.slice(folder.length + 1))?.[0];
      if (!info || !sessionId || utcDay(info.mtime ?? host.now()) < oldest) return [];
      return { history, path, sessionId, name: hmacSha256(key, path).slice(0, 16), size: info.size };
    })
  );
}

function readStored(host: Host, sessionIds: ReadonlySet<string>): Map<string, StoredSession> {
  const sessions = new Map<string, StoredSession>();
  for (const file of observationFiles(host)) {
    for (const [event] of readEvents(host, file)) {
      if (!event || !sessionIds.has(event.sessionId)) continue;
      const session = sessions.get(event.sessionId) ?? { observed: new Set(), times: new Map() };
      sessions.set(event.sessionId, session);
      const id = event.toolUseId ?? event.eventId;
      if (id && !file.imported) session.observed.add(id);
      if (event.toolUseId && !session.times.has(eventKey(event))) {
        session.times.set(eventKey(event), event.observedAt);
      }
    }
  }
  return sessions;
}

/** A call's result, or without a key the end of a turn. */
interface Step {
  key?: string;
  at: string;
}

/** A hook can only be late, so a result that was stored after the next step moves to just before it. */
function putInOrder(steps: readonly Step[], late: TranscriptMark["late"]): void {
  let next = Infinity;
  for (const { key, at } of steps.toReversed()) {
    const time = Date.parse(at);
    if (key) delete late[key];
    if (key && time >= next) late[key] = new Date(--next).toISOString();
    else if (time < next) next = time;
  }
}

/** Adds the events that are not stored to `missing`, as lines. Returns the steps in the transcript's order. */
function fillGaps(
  host: Host,
  activities: Iterable<TimedActivity>,
  sessionId: string,
  { observed, times }: StoredSession,
  missing: string[],
): Step[] {
  const steps: Step[] = [];
  let observer: Observer | undefined;
  for (const activity of activities) {
    observer ??= observerAt(host, activity.cwd);
    const { event, toolUseId, turnId = "" } = activity;
    const stated = statedTime(activity);
    if (activity.sessionId !== sessionId || !stated) continue;
    if (event === "turn-stop") steps.push({ at: stated.toISOString() });
    if (toolUseId === undefined) continue;
    // A session may have been resumed with capture off, so each turn needs its own proof.
    if (!times.has(eventKey(activity)) && (observed.has(turnId) || observed.has(toolUseId))) {
      const filled = buildObservation(activity, observer, stated);
      if (filled) {
        missing.push(`${JSON.stringify(filled)}\n`);
        times.set(eventKey(activity), filled.observedAt);
      }
    }
    const at = times.get(eventKey(activity));
    if (at && event !== "tool-start") steps.push({ key: callKey(activity), at });
  }
  return steps;
}

/**
 * Returns how many events it added: only tool calls, and only of turns that the hook observed. Needs write access
 * to the capture folders, and the folders of `findOwnFolders` readable and in `found`.
 */
export async function reconcileSessions(
  host: Host,
  histories: readonly History[],
  skip: (why: Refusal) => void,
): Promise<number> {
  if (isSwitchedOff(host) || observationFiles(host).every(({ imported }) => imported)) return 0;
  return await host.system.withLock(importLockPath(host.roots), async () => {
    const { key } = createObserver(host);
    const oldest = utcDay(host.now(), -RETENTION_DAYS);
    const transcripts = histories.flatMap((history) => listTranscripts(host, history, key, oldest));
    const mark = readTranscriptMark(host);
    const changed = transcripts.filter(({ name, size }) => mark.sizes[name] !== size);
    if (changed.length === 0) return 0;

    const stored = readStored(host, new Set(changed.map(({ sessionId }) => sessionId)));
    const sizes = Object.fromEntries(transcripts.map(({ name, size }) => [name, size]));
    const late = Object.fromEntries(Object.entries(mark.late).filter(([, at]) => at >= oldest));
    const missing: string[] = [];
    for (const { history, path, sessionId, name } of changed) {
      const session = stored.get(sessionId);
      if (!session?.observed.size) continue;
      const reader = (await history.loadReader())(sessionId, undefined);
      try {
        const activities = readActivities(host.system, reader, path);
        putInOrder(fillGaps(host, activities, sessionId, session, missing), late);
      } catch (error) {
        delete sizes[name];
        toRefusals(error).forEach(skip);
      }
    }
    saveImported(host, missing);
    host.system.write(transcriptMarkPath(host.roots), `${JSON.stringify({ ...mark, sizes, late })}\n`);
    return missing.length;
  });
}

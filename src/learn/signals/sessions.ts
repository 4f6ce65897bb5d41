// Reads the observation files into sessions, keeping only what a signal can use.
import type { Store } from "../../store/host.ts";
import { compareText, isObject } from "../../text/strings.ts";
import type { Facts, Observation } from "../capture/event.ts";
import { type ObservationFile, readEvents } from "../capture/files.ts";
import { maskOldEvent } from "../capture/old_events.ts";
import { callKey, readTranscriptMark } from "../capture/transcript_mark.ts";
import { PreviewFacts } from "./preview_facts.ts";

/** How many calls after a tool's failure are kept, since one of them may be its fix. */
const CALLS_AFTER_FAILURE = 6;

/** A command that ran, an edit that was made, or another tool's call that failed or came soon after one that did. */
export interface ToolCall {
  sessionId: string;
  at: string;
  file: string;
  line: number;
  /** How many turns of its session had ended before it. */
  turn: number;
  facts: Facts;
  edit: Observation["edit"];
  /** Of a call that is no command and no edit made: the tool, and its paths and settings as JSON. */
  tool?: { name: string; settings: string };
}

export interface Session {
  id: string;
  startedAt: string;
  /** Known to have been given the accepted lessons. */
  hasLessons?: boolean;
  /** Its calls, in the order in which they happened. */
  calls: ToolCall[];
}

export interface SessionWindow {
  /** Oldest first. */
  sessions: Session[];
  events: number;
  /** Lines that are torn, or of a kind that this release does not know. */
  skipped: number;
  /** How many lines each file had. */
  lines: Record<string, number>;
}

interface OpenSession extends Session {
  /** When each of its turns ended. */
  stops: string[];
  /** How many more calls to keep, after a tool's failure. */
  callsWanted: number;
  hasLateResult?: boolean;
}

const byTime = (a: { at: string }, b: { at: string }) => compareText(a.at, b.at);

/** Live and imported events of one session lie in different files, so order and turns come from the time. */
function closeSession({ id, startedAt, hasLessons, calls, stops, hasLateResult }: OpenSession): Session {
  if (hasLateResult || calls.some((call, index) => index > 0 && byTime(calls[index - 1]!, call) > 0)) {
    calls.sort(byTime);
    for (const call of calls) call.turn = stops.filter((at) => at < call.at).length;
  }
  return { id, startedAt, hasLessons, calls };
}

/** `since` is a day or a time: what happened before it is left out. */
export function readSessions(
  store: Store,
  files: readonly ObservationFile[],
  { since = "", progress }: { since?: string; progress?(events: number): void } = {},
): SessionWindow {
  const gathered = new Map<string, OpenSession>();
  const fromPreviews = new PreviewFacts();
  const { late } = readTranscriptMark(store);
  const imported = new Set<string>();
  const needsKeys = files.some((file) => file.imported) || Object.keys(late).length > 0;
  const window: SessionWindow = { sessions: [], events: 0, skipped: 0, lines: {} };
  for (const file of files) {
    let last = 0;
    for (const [event, line] of readEvents(store, file)) {
      last = line;
      if (!event) {
        window.skipped++;
        continue;
      }
      const { sessionId: id, observedAt, toolUseId } = event;
      const key = needsKeys && toolUseId && event.event !== "tool-start" ? callKey(event) : undefined;
      if (key && file.imported) imported.add(key);
      // The hook was still at work when its event was taken from the transcript.
      else if (key && imported.has(key)) continue;
      const at = (key && late[key]) || observedAt;
      if (at < since) continue;
      window.events++;
      let session = gathered.get(id);
      if (!session) gathered.set(id, session = { id, startedAt: at, calls: [], stops: [], callsWanted: 0 });
      if (at < session.startedAt) session.startedAt = at;
      if (at !== observedAt) session.hasLateResult = true;
      if (event.hasLessons) session.hasLessons = true;
      if (event.event === "turn-stop") session.stops.push(at);
      if (event.event !== "tool-complete" && event.event !== "tool-failed") continue;
      const safe = maskOldEvent(event);
      const edit = isObject(event.edit) ? event.edit : undefined;
      const isOtherTool = !edit && !event.facts?.commands && String(event.inputPreview).startsWith("{");
      if (event.facts?.error && (isOtherTool || event.facts.error.names?.includes("/"))) {
        session.callsWanted = CALLS_AFTER_FAILURE;
      }
      const isWanted = isOtherTool && event.event === "tool-complete" && session.callsWanted-- > 0;
      const facts = safe.facts ?? (isWanted ? {} : fromPreviews.of(safe));
      if (!facts) continue;
      session.calls.push({
        sessionId: session.id,
        at,
        file: file.name,
        line,
        turn: session.stops.length,
        facts,
        edit,
        tool: isOtherTool && (isWanted || facts.error)
          ? { name: String(event.tool), settings: safe.inputPreview }
          : undefined,
      });
    }
    window.lines[file.name] = last;
    progress?.(window.events);
  }
  window.sessions = [...gathered.values()].map(closeSession)
    .sort((a, b) => compareText(a.startedAt, b.startedAt));
  return window;
}

// What the guard really did for each lesson, and how the agent went on.
import { utcDay } from "../../store/days.ts";
import type { Store } from "../../store/host.ts";
import { formatJsonLines, streamLines } from "../../store/jsonl.ts";
import { guardLogPath } from "../../store/layout.ts";
import { PRIVATE } from "../../store/system.ts";
import { RETENTION_DAYS } from "../capture/settings.ts";
import { type GuardLogLine, parseLogLine } from "../guard/log.ts";
import { callError } from "../signals/mistakes/failures.ts";
import type { Session } from "../signals/sessions.ts";

export interface GuardCount {
  reminders: number;
  /** Calls that it denied. */
  stops: number;
  /** Of those, the ones that the agent made again, and that ran. */
  repeated: number;
  /** By the session's next command or edit. A stop is in neither if none was observed. */
  nextWorked: number;
  nextFailed: number;
}

function readLog({ system, roots }: Store): GuardLogLine[] {
  return [...streamLines(system, guardLogPath(roots))].flatMap((text) => text && parseLogLine(text) || []);
}

/** By lesson id. */
export function countGuardEvents(store: Store, sessions: readonly Session[]): Map<string, GuardCount> {
  const callsBySession = new Map(sessions.map(({ id, calls }) => [id, calls]));
  const counts = new Map<string, GuardCount>();
  for (const line of readLog(store)) {
    if (line.action === "forget") continue;
    const count = counts.get(line.lesson) ??
      { reminders: 0, stops: 0, repeated: 0, nextWorked: 0, nextFailed: 0 };
    counts.set(line.lesson, count);
    if (line.action === "remind") count.reminders++;
    else if (line.action === "repeat") count.repeated++;
    else {
      count.stops++;
      const next = callsBySession.get(line.sessionId)
        ?.find(({ at, facts }) => at > line.at && (facts.commands ?? facts.files ?? facts.error));
      if (next) count[callError(next) ? "nextFailed" : "nextWorked"]++;
    }
  }
  return counts;
}

/** The log is kept as long as the observations that it is compared with. */
export function expireGuardEvents(store: Store, agedAt: Date): void {
  const lines = readLog(store);
  const kept = lines.filter(({ at }) => at >= utcDay(agedAt, -RETENTION_DAYS));
  if (kept.length < lines.length) {
    store.system.write(guardLogPath(store.roots), formatJsonLines(kept), PRIVATE);
  }
}

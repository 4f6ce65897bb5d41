// What the guard said to which agent: its memory within a session, and the counts of `learn impact`. No zod.
import type { Store } from "../../store/host.ts";
import { tryParseJson, writeJsonLines } from "../../store/jsonl.ts";
import { guardLogPath } from "../../store/layout.ts";
import { readTail } from "../../store/open_file.ts";
import { lockWithin } from "../../store/runtime.ts";
import { PRIVATE } from "../../store/system.ts";
import { decode, isObject } from "../../text/strings.ts";
import type { GuardEvent } from "./verdict.ts";

/** Some ten thousand events. Whatever a running session was told lies within them. */
const RECENT_BYTES = 2 << 20;
const LOCK_MS = 500;

export interface Agent {
  sessionId: string;
  /** Of a subagent. */
  agentId?: string;
}

/** `forget` marks a compaction, after which the agent no longer has what it was told. */
export type GuardLogLine =
  & { schemaVersion: 1; at: string }
  & Agent
  & (GuardEvent | { action: "forget" });

export function parseLogLine(text: string): GuardLogLine | undefined {
  const line = tryParseJson(text);
  return isObject(line) && line.schemaVersion === 1 && typeof line.at === "string"
    ? line as unknown as GuardLogLine
    : undefined;
}

/** The open log. It needs no permission once it is made. */
export class GuardLog {
  private readonly file: Deno.FsFile;

  constructor({ system, roots }: Store) {
    this.file = system.open(guardLogPath(roots), { ...PRIVATE, read: true, append: true, create: true });
  }

  /** Held until `close`, so that calls made side by side are reminded once. A stuck holder only costs that. */
  async lock(): Promise<void> {
    await lockWithin(this.file, LOCK_MS);
  }

  /** What this agent still knows of. */
  read({ sessionId, agentId }: Agent): GuardEvent[] {
    const needle = JSON.stringify(sessionId);
    let events: GuardEvent[] = [];
    for (const text of decode(readTail(this.file, RECENT_BYTES)).split("\n")) {
      const line = text.includes(needle) ? parseLogLine(text) : undefined;
      if (line?.sessionId !== sessionId || line.agentId !== agentId) continue;
      if (line.action === "forget") events = [];
      else events.push(line);
    }
    return events;
  }

  append(agent: Agent, events: readonly (GuardEvent | { action: "forget" })[], now: Date): void {
    if (events.length === 0) return;
    const at = now.toISOString();
    writeJsonLines(this.file, events.map((event) => ({ schemaVersion: 1, at, ...agent, ...event })));
  }

  close(): void {
    this.file.close();
  }
}

import type { Observation } from "../capture/event.ts";

/** Ids at least this long are a provider's random ones, which two sessions never share by chance. */
const RANDOM_ID_CHARS = 24;

/** Clients disagree with their own hooks on whether a call failed, so both ends are one phase. */
function eventPhase({ event }: Observation): string {
  return event === "tool-failed" ? "tool-complete" : event;
}

/** What two reports of one event have in common, where it has no id. */
function likeness(event: Observation): string {
  return [event.sessionId, eventPhase(event), String(event.inputDigest).slice(0, 16)].join();
}

/** A resumed or forked session begins with a copy of its parent's calls, under a new session id. */
function callKeys(event: Observation): string[] {
  const { sessionId, toolUseId, observedAt } = event;
  const owners = toolUseId!.length >= RANDOM_ID_CHARS ? [sessionId, observedAt] : [sessionId];
  return owners.map((owner) => [owner, eventPhase(event), toolUseId].join());
}

/** The events that are stored already, whether by the hook or by an earlier import. */
export class KnownEvents {
  private readonly calls = new Set<string>();
  /** Events without an id are told apart only by how many like them their session has. */
  private readonly stored = new Map<string, number>();
  private met = new Map<string, number>();

  add(event: Observation): void {
    if (event.toolUseId) {
      for (const key of callKeys(event)) this.calls.add(key);
    } else this.stored.set(likeness(event), (this.stored.get(likeness(event)) ?? 0) + 1);
  }

  /** Resets the count of identical events, since a second file may be a copy of the first. */
  nextTranscript(): void {
    this.met = new Map();
  }

  /** True, once, for an event that is not stored yet. */
  admit(event: Observation): boolean {
    const key = likeness(event);
    const stored = this.stored.get(key) ?? 0;
    if (stored > 0 || !event.toolUseId) {
      const nth = (this.met.get(key) ?? 0) + 1;
      this.met.set(key, nth);
      if (nth <= stored) return false;
    }
    if (event.toolUseId && callKeys(event).some((it) => this.calls.has(it))) return false;
    this.add(event);
    return true;
  }
}

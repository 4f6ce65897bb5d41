import type { Activity } from "./activity.ts";

/** An activity, with the time that its transcript gives. */
export type TimedActivity = Activity & {
  at: unknown;
  /** The id that the client's hooks give the prompt that this followed. */
  turnId?: string;
  /** The person's own words, of a prompt or for a declined call. Never text that the client or a subagent wrote. */
  typed?: string;
};

/** Reads the records of one transcript in order, and holds only the calls that still wait for a result. */
export interface TranscriptReader {
  /** Undefined for a record of a kind that this reader does not know. */
  read(record: Record<string, unknown>): TimedActivity[] | undefined;
}

/** The tool calls whose results have not come yet. */
export class OpenCalls {
  private readonly calls = new Map<string, TimedActivity>();

  start(call: TimedActivity): TimedActivity[] {
    if (call.toolUseId === undefined || this.calls.has(call.toolUseId)) return [];
    this.calls.set(call.toolUseId, call);
    return [call];
  }

  /** Nothing for a result whose call is unknown, or has ended already. */
  end(id: unknown, result: Partial<TimedActivity>): TimedActivity[] {
    const call = this.calls.get(String(id));
    this.calls.delete(String(id));
    return call ? [{ ...call, ...result }] : [];
  }
}

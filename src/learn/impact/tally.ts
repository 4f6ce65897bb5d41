// Counts a lesson's mistake on each side of its acceptance. Pure.
import * as z from "zod";
import type { Session } from "../signals/sessions.ts";
import type { Occurrence } from "../signals/signal.ts";

const whole = z.number().int().min(0);
const countSchema = z.looseObject({
  sessions: whole,
  sessionsWithMistake: whole,
  mistakes: whole,
  followed: whole,
});
const byDay = z.record(z.string(), countSchema);
export const tallySchema = z.looseObject({ acceptedAt: z.string(), before: byDay, after: byDay });

export type Count = z.infer<typeof countSchema>;
/** By the day on which a session began. */
export type Tally = z.infer<typeof tallySchema>;

export function sumCounts(counts: readonly Count[]): Count {
  const total = (name: keyof typeof countSchema.shape) => counts.reduce((sum, count) => sum + count[name], 0);
  return {
    sessions: total("sessions"),
    sessionsWithMistake: total("sessionsWithMistake"),
    mistakes: total("mistakes"),
    followed: total("followed"),
  };
}

/** A session that ran no command and made no edit had no chance to err, and is not counted. */
export function buildTally(
  sessions: readonly Session[],
  occurrences: readonly Occurrence[],
  acceptedAt: string,
): Tally {
  const bySession = Map.groupBy(occurrences, ({ call }) => call.sessionId);
  const tally: Tally = { acceptedAt, before: {}, after: {} };
  for (const { id, startedAt } of sessions.filter(({ calls }) => calls.length > 0)) {
    const kinds = bySession.get(id)?.map(({ kind }) => kind) ?? [];
    const mistakes = kinds.filter((kind) => kind === "mistake").length;
    const followed = Number(kinds.length > 0 && kinds.every((kind) => kind === "followed"));
    const count = { sessions: 1, sessionsWithMistake: Math.min(1, mistakes), mistakes, followed };
    const side = startedAt > acceptedAt ? tally.after : tally.before;
    const day = startedAt.slice(0, 10);
    side[day] = sumCounts([count, side[day] ?? sumCounts([])]);
  }
  return tally;
}

/** For each day, whichever of the two saw more of it. A tally of an earlier acceptance is dropped. */
export function mergeTallies(kept: Tally | undefined, current: Tally): Tally {
  if (kept?.acceptedAt !== current.acceptedAt) return current;
  const merge = (old: Tally["before"], now: Tally["before"]) => {
    const fuller = Object.entries(now).filter(([day, { sessions }]) => sessions >= (old[day]?.sessions ?? 0));
    return { ...old, ...Object.fromEntries(fuller) };
  };
  return { ...kept, before: merge(kept.before, current.before), after: merge(kept.after, current.after) };
}

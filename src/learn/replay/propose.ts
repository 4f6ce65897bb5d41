// Which condition and mode a signal's lesson is offered with.
import type { Condition, Guard } from "../../knowledge/condition.ts";
import { conditionSchema } from "../../knowledge/lesson.ts";
import type { Draft } from "../candidates/draft.ts";
import { signalConditions } from "../signals/registry.ts";
import type { Conditions } from "../signals/signal.ts";
import type { PastCalls } from "./replay.ts";

/** `stop` takes this many failures with the lesson's own error, and twenty for each good call that it hinders. */
const MIN_STOPPED = 2;
const STOPPED_PER_HINDERED = 20;

/** As it will be stored, or undefined if it is past a record's limits. */
function storable(condition: Condition | undefined): Condition | undefined {
  return condition && conditionSchema.safeParse(JSON.parse(JSON.stringify(condition))).data;
}

/** The conditions that the signal can give, whatever the history says of them. */
export function possibleConditions(signal: string, pattern: unknown): Conditions {
  const { stop, remind } = signalConditions(signal, pattern);
  return { stop: storable(stop), remind: storable(remind) };
}

/** Empty if the signal has no condition for the lesson. */
export function proposeGuard(
  { signal, pattern, action }: Pick<Draft, "signal" | "pattern" | "action">,
  pastCalls: () => PastCalls,
): Guard {
  const { stop, remind } = possibleConditions(signal, pattern);
  if (stop) {
    const replay = (condition: Condition) => pastCalls().replay({ condition, action });
    const { stopped } = replay({ ...stop, errors: remind?.errors });
    const isSafe = stopped >= MIN_STOPPED && replay(stop).hindered * STOPPED_PER_HINDERED <= stopped;
    if (isSafe) return { condition: stop, mode: "stop" };
  }
  const condition = remind ?? stop;
  return condition ? { condition, mode: "remind" } : {};
}

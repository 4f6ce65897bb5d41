// A lesson that was accepted without a condition, as under release 1.0.0, gets one only by a new decision.
import { canDeny, type Condition, type Guard, type Mode } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import type { Store } from "../../store/host.ts";
import { captureFolders } from "../../store/layout.ts";
import { possibleConditions, proposeGuard } from "./propose.ts";
import { PastCalls, readPastCalls } from "./replay.ts";

/** Empty outside a project, and for a command that may not read its observations. */
export function visiblePastCalls(store: Store): PastCalls {
  const { roots, system } = store;
  return roots.initialised && captureFolders(roots).every((dir) => system.allows(dir, "read"))
    ? readPastCalls(store)
    : new PastCalls([]);
}

/** What the lesson's signal offers, if the lesson has no condition yet. */
export function offeredGuard(store: Store, { condition, provenance, signal, action }: Lesson): Guard {
  if (condition) return {};
  const found = { signal: provenance.extractor, pattern: signal?.pattern, action };
  return proposeGuard(found, () => visiblePastCalls(store));
}

/** The lesson's own condition if it can act in this mode, or else one from its signal that can. */
export function conditionForMode(store: Store, lesson: Lesson, mode: Mode): Condition | undefined {
  const condition = lesson.condition ?? offeredGuard(store, lesson).condition;
  if (!condition || mode === "remind" || canDeny(condition)) return condition;
  return possibleConditions(lesson.provenance.extractor, lesson.signal?.pattern).stop ?? condition;
}

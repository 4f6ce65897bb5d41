import type { Lesson } from "../../knowledge/lesson.ts";
import { isErased } from "../../knowledge/own_words.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { type DeliveryState, readDeliveryStates } from "../../learn/delivery_state.ts";
import { findLesson } from "../../learn/records/find.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { wrap } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { lessonCard } from "./lesson_view.ts";

/** Whether agents get the lesson, and the command that changes that. */
function describeState(lesson: Lesson, { pinned, withheld }: DeliveryState): [string, string?] {
  if (withheld === "overridden") return ["Agents get this project's wording of the lesson instead."];
  if (withheld === "over-budget") {
    const cause = "Agents do not get it: the lessons before it fill a session's budget.";
    return pinned ? [`${cause} Unpin or shorten some.`] : [`${cause} To put it first:`, "pin"];
  }
  if (lesson.status === "candidate" || withheld) {
    return ["Agents do not get it until you accept it:", lesson.needsWording ? "edit" : "accept"];
  }
  if (lesson.status === "accepted") {
    return [`Connected clients get it${pinned ? ", and it is pinned" : ""}. To reword it:`, "edit"];
  }
  return isErased(lesson) ? ["Agents do not get it."] : ["Agents do not get it. To reconsider:", "restore"];
}

export function show(
  { id, scope, json }: { id: string; scope: Scope | undefined; json: boolean },
  context: Context,
): void {
  const { out, roots } = context;
  const lesson = findLesson(context, id, selectScopes(roots, scope));
  const state = readDeliveryStates(context)(lesson);
  const { pinned, withheld = null } = state;
  if (json) return out.json({ ok: true, lesson, pinned, withheld });
  const [description, verb] = describeState(lesson, state);
  out.line(`${lessonCard(context, lesson)}\n\n${wrap(description)}`);
  if (verb) out.line(`  ${lessonCommand(verb, lesson)}`);
}

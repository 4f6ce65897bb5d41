import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { readStandings, type Standing } from "../../learn/standing.ts";
import { findLesson } from "../../learn/records/find.ts";
import { isErased } from "../../knowledge/own_words.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { wrap } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { lessonCard } from "./lesson_view.ts";

/** Whether agents get the lesson, and the command that changes that. */
function describeStanding(lesson: Lesson, { pinned, withheld }: Standing): [string, string?] {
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
  const standing = readStandings(context)(lesson);
  const { pinned, withheld = null } = standing;
  if (json) return out.json({ ok: true, lesson, pinned, withheld });
  const [state, verb] = describeStanding(lesson, standing);
  out.line(`${lessonCard(context, lesson)}\n\n${wrap(state)}`);
  if (verb) out.line(`  ${lessonCommand(verb, lesson)}`);
}

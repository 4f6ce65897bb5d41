// Lessons at a terminal, one line each.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { describeOmitted } from "../../learn/delivery/plan.ts";
import { readStandings, type Standing } from "../../learn/standing.ts";
import { shortId } from "../../learn/records/find.ts";
import { cyan, dim, escapeForeign, green, wrap, yellow } from "../../terminal/output.ts";
import { Screen } from "../../terminal/screen.ts";
import { displayWidth, truncateToWidth } from "../../terminal/width.ts";
import { collapse } from "../../text/strings.ts";
import type { Context } from "../command.ts";

const WITHHELD = { "over-budget": "no room", unverified: "unverified", overridden: "overridden" } as const;
/** It would fill half of the line and say nothing. */
const ANY_SITUATION = /^When working in (?:this|any) project$/;

/** In the order of delivery. The others keep theirs. */
export function acceptedFirst(context: Context, lessons: readonly Lesson[]): Lesson[] {
  const standing = readStandings(context);
  const accepted = lessons.filter(({ status }) => status === "accepted")
    .sort((a, b) => standing(a).place - standing(b).place || 0);
  return [...accepted, ...lessons.filter(({ status }) => status !== "accepted")];
}

function stateCell({ status }: Lesson, { pinned, withheld }: Standing): string {
  const style = withheld ? yellow : status === "accepted" ? green : dim;
  return style((withheld ? WITHHELD[withheld] : pinned ? "pinned" : status).padEnd(10));
}

export function printLessonRows(context: Context, lessons: readonly Lesson[]): void {
  const { out } = context;
  const standing = readStandings(context);
  const { columns } = new Screen(out).size;
  for (const lesson of lessons) {
    const scope = lesson.scope === "user" ? dim("(user) ") : "";
    const head = `${cyan(shortId(lesson.id))}  ${stateCell(lesson, standing(lesson))} ${scope}`;
    const text = ANY_SITUATION.test(lesson.trigger) ? collapse(lesson.action) : lessonLine(lesson);
    out.line(head + truncateToWidth(escapeForeign(text), Math.max(20, columns - displayWidth(head))));
  }
  if (lessons.length > 0) out.line(dim("\nRead one in full with `keryx learn show <id>`."));
  const omitted = lessons.filter((lesson) => standing(lesson).withheld === "over-budget").length;
  if (omitted === 0) return;
  out.line(
    wrap(`${yellow("No room:")} ${describeOmitted(omitted)}. \`keryx learn pin <id>\` puts one first.`),
  );
}

import { describeGuard } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { findWeakness } from "../../learn/candidates/waiting.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { findLesson, visibleLessons } from "../../learn/records/find.ts";
import { readPastCalls } from "../../learn/replay/replay.ts";
import { offeredGuard } from "../../learn/replay/upgrade.ts";
import { Refusal } from "../../refusal.ts";
import { SCOPES } from "../../store/roots.ts";
import { bold, cyan, dim, wrap } from "../../terminal/output.ts";
import { count, oneLine } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { describeReplay } from "./lesson_view.ts";
import { warnUnreadable } from "./notices.ts";

function chooseLessons(context: Context, id: string | undefined): Lesson[] {
  if (id !== undefined) return [findLesson(context, id, SCOPES)];
  const { lessons, unreadable } = visibleLessons(context);
  warnUnreadable(context.out, unreadable);
  return lessons.filter((it) => it.status === "accepted" || (it.status === "candidate" && !findWeakness(it)));
}

export function replay({ id, json }: { id: string | undefined; json: boolean }, context: Context): void {
  const { out } = context;
  const pastCalls = readPastCalls(context);
  const rows = chooseLessons(context, id).flatMap((stored) => {
    const lesson = { ...stored, ...offeredGuard(context, stored) };
    return lesson.condition ? { lesson, offered: !stored.condition, ...pastCalls.replay(lesson) } : [];
  }).sort((a, b) => b.stopped - a.stopped);
  if (id !== undefined && rows.length === 0) {
    const hint = `Give it one with \`keryx learn edit ${id} --command <words>\`, --path or --error.`;
    throw new Refusal("learning-no-condition", `${id} has no condition to replay`, hint);
  }
  const { failedCalls, goodCalls } = pastCalls.replay({ action: "" });
  if (json) {
    const lessons = rows.map(({ lesson, offered, stopped, hindered, examples }) => {
      const { id, scope, status, trigger, action, condition, mode = "remind" } = lesson;
      return { id, scope, status, trigger, action, condition, mode, offered, stopped, hindered, examples };
    });
    return out.json({ ok: true, failedCalls, goodCalls, lessons });
  }
  for (const row of rows) {
    const { lesson, offered, examples } = row;
    const confirm = offered && lesson.status === "accepted"
      ? [wrap(`Not in force until you confirm it: ${lessonCommand("accept", lesson)}`, "  ")]
      : [];
    out.line([
      bold(wrap(lessonLine(lesson))),
      ...[...describeGuard(lesson), describeReplay(lesson, row)].map((line) => wrap(line, "  ")),
      ...examples.map((example) => dim(`    ${oneLine(example, 76)}`)),
      ...confirm,
      `  ${cyan(lesson.id)} ${dim(lesson.status)}\n`,
    ].join("\n"));
  }
  const calls = `${count(failedCalls, "failed call")} and ${count(goodCalls, "good one")}`;
  out.line(`Replayed ${count(rows.length, "lesson")} with a condition against ${calls}.`);
  if (failedCalls + goodCalls === 0) out.note("Nothing is observed yet. See `keryx learn import`.");
}

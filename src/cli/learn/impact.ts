import { lessonLine } from "../../knowledge/lesson_text.ts";
import { type Impact, measureImpact, MIN_SESSIONS, type PeriodCount } from "../../learn/impact/impact.ts";
import type { GuardCount } from "../../learn/impact/stops.ts";
import { bold, columns, cyan, dim, green, red, wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

const BAR = 16;

function chart(before: PeriodCount, after: PeriodCount): string {
  const top = Math.max(before.perSession ?? 0, after.perSession ?? 0);
  const row = (name: string, { perSession, mistakes, sessions }: PeriodCount) => {
    const filled = perSession ? Math.ceil(BAR * perSession / top) : 0;
    const rate = perSession === null ? "   –" : perSession.toFixed(2);
    const counts = `${count(mistakes, "mistake")} in ${count(sessions, "session")}`;
    return [name, "█".repeat(filled) + dim("·".repeat(BAR - filled)), `${rate} per session`, counts];
  };
  return columns([row("before", before), row("after", after)], "  ");
}

function describeVerdict({ verdict, before, after, couldBeChance }: Impact): string {
  if (!before || !after) return "Not measurable: it was not learned from a mistake that keryx can count.";
  if (verdict === "too-little-data") {
    return `Too little data: it takes ${MIN_SESSIONS} sessions on each side of acceptance.`;
  }
  const drop = Math.round(100 - 100 * after.perSession! / before.perSession!);
  const change = verdict === "fewer"
    ? green(`${drop}% fewer mistakes`)
    : verdict === "more"
    ? red("More mistakes")
    : "No change";
  const followed = after.followed > 0 ? ` Followed in ${count(after.followed, "session")}.` : "";
  const caveat = couldBeChance ? ", though so few sessions may differ by chance" : "";
  return `${change} since it was accepted${caveat}.${followed}`;
}

function describeGuarding({ reminders, stops, repeated, nextWorked, nextFailed }: GuardCount): string {
  const seen = nextWorked + nextFailed;
  const next = seen ? `; the next call worked ${nextWorked} of ${count(seen, "time")}` : "";
  return [
    stops > 0 && `Stopped ${count(stops, "call")}${next}.`,
    repeated > 0 && `The agent repeated ${repeated} of them.`,
    reminders > 0 && `Gave ${count(reminders, "reminder")}.`,
  ].filter(Boolean).join(" ");
}

export function impact({ json }: { json: boolean }, context: Context): void {
  const { out } = context;
  const lessons = measureImpact(context);
  if (json) return out.json({ ok: true, lessons });
  if (lessons.length === 0) {
    return out.line("No lesson is accepted yet. Decide on some with `keryx learn review`.");
  }
  out.line(
    lessons.map((lesson) =>
      [
        bold(wrap(lessonLine(lesson))),
        ...lesson.before && lesson.after ? [chart(lesson.before, lesson.after)] : [],
        wrap(describeVerdict(lesson), "  "),
        ...lesson.guard ? [wrap(describeGuarding(lesson.guard), "  ")] : [],
        `  ${cyan(lesson.id)}`,
      ].join("\n")
    ).join("\n\n"),
  );
}

import type { Lesson } from "../../knowledge/lesson.ts";
import { type Domain, lessonLine, type Status, STATUSES } from "../../knowledge/lesson_text.ts";
import { rankLessons } from "../../learn/candidates/waiting.ts";
import { acceptanceChecker } from "../../learn/decisions/checks.ts";
import { visibleLessons } from "../../learn/records/find.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { rank } from "../../knowledge/search.ts";
import { UsageError } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { cyan, dim, wrap } from "../../terminal/output.ts";
import { acceptedFirst, printLessonRows } from "./lesson_rows.ts";
import { warnUnreadable } from "./notices.ts";

interface Input {
  status: Status | undefined;
  domain: Domain | undefined;
  scope: Scope | undefined;
  json: boolean;
}

function printLessons(context: Context, lessons: readonly Lesson[]): void {
  const doubt = acceptanceChecker(context);
  const entries = lessons.map((lesson) => {
    const state = doubt(lesson) ? "not delivered until accepted again" : lesson.status;
    const facts = `  ${state} · ${lesson.scope} · confidence ${lesson.confidence.toFixed(2)}`;
    return `${cyan(lesson.id)}\n${dim(facts)}\n${wrap(lessonLine(lesson), "  ")}\n`;
  });
  context.out.write(entries.join("\n"));
}

export function list({ status, domain, scope, json }: Input, context: Context): void {
  const { out } = context;
  const { lessons, unreadable } = visibleLessons(context, scope && [scope]);
  const chosen = rankLessons(lessons)
    .filter((lesson) =>
      lesson.status === (status ?? lesson.status) && lesson.domain === (domain ?? lesson.domain)
    )
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  warnUnreadable(out, unreadable);
  if (json) return out.json(chosen);
  if (chosen.length === 0) out.note(lessons.length > 0 ? "No lesson matches." : "There are no lessons yet.");
  if (context.terminal) printLessonRows(context, acceptedFirst(context, chosen));
  else printLessons(context, chosen);
}

export function search(
  { words, status, scope, json }: Omit<Input, "domain"> & { words: string[] },
  context: Context,
): void {
  const { out, roots } = context;
  const query = words.join(" ");
  if (query.trim() === "") throw new UsageError("There is nothing to search for", "Give one or more words.");
  const { lessons, unreadable } = visibleLessons(context, selectScopes(roots, scope));
  const items = lessons.filter((lesson) => lesson.status === (status ?? lesson.status))
    .map((lesson) => ({ id: `${lesson.scope} ${lesson.id}`, title: "", text: lessonLine(lesson), lesson }));
  const hits = rank(items, query).map(({ item }) => item.lesson);
  warnUnreadable(out, unreadable);
  if (json) return out.json({ ok: true, lessons: hits });
  if (hits.length === 0) out.note("No lesson matches.");
  (context.terminal ? printLessonRows : printLessons)(context, hits);
}

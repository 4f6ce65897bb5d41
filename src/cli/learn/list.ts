import { type Domain, lessonLine, type Status, STATUSES } from "../../knowledge/lesson_text.ts";
import { rankLessons } from "../../learn/candidates/waiting.ts";
import { acceptanceChecker } from "../../learn/decisions/checks.ts";
import { visibleLessons } from "../../learn/records/find.ts";
import type { Scope } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { cyan, dim, wrap } from "../../terminal/output.ts";
import { warnUnreadable } from "./lesson_view.ts";

interface Input {
  status: Status | undefined;
  domain: Domain | undefined;
  scope: Scope | undefined;
  json: boolean;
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
  const doubt = acceptanceChecker(context);
  const entries = chosen.map((lesson) => {
    const state = doubt(lesson) ? "not delivered until accepted again" : lesson.status;
    const facts = `  ${state} · ${lesson.scope} · confidence ${lesson.confidence.toFixed(2)}`;
    return `${cyan(lesson.id)}\n${dim(facts)}\n${wrap(lessonLine(lesson), "  ")}\n`;
  });
  out.write(entries.join("\n"));
}

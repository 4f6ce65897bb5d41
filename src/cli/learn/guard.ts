import { describeGuard } from "../../knowledge/condition.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { cyan, dim, wrap } from "../../terminal/output.ts";
import type { Context } from "../command.ts";

/** Without `--hook`. With it, `main.ts` has already sent the call to hooks/guard.ts. */
export function listGuards({ json }: { json: boolean }, context: Context): void {
  const { out } = context;
  const lessons = acceptedLessons(context).filter(({ condition }) => condition);
  if (json) {
    const guards = lessons.map(({ id, scope, trigger, action, condition, mode }) => (
      { id, scope, trigger, action, condition, mode }
    ));
    return out.json({ ok: true, guards });
  }
  if (lessons.length === 0) return out.note("No accepted lesson has a condition. See `keryx learn review`.");
  const entries = lessons.map((lesson) => {
    const guard = describeGuard(lesson).map((line) => dim(wrap(line, "  ")));
    return [cyan(lesson.id), wrap(lessonLine(lesson), "  "), ...guard].join("\n");
  });
  out.line(entries.join("\n\n"));
}

import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { listShareable, requireShareable, shareLesson } from "../../learn/apply/share.ts";
import { findLesson, shortId } from "../../learn/records/find.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { sharedLessonsDir } from "../../store/layout.ts";
import { displayPath, SCOPES } from "../../store/roots.ts";
import { dim, green, wrap, yellow } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

async function chooseAll(context: Context): Promise<Lesson[]> {
  const { out } = context;
  const { lessons, refused } = listShareable(context);
  for (const lesson of lessons) {
    out.line(`- ${wrap(`${lessonLine(lesson)} ${dim(shortId(lesson.id))}`, "  ").trimStart()}`);
  }
  for (const { id, message } of refused) out.line(wrap(`${yellow(`Left out ${id}:`)} ${message}.`));
  if (lessons.length === 0) return [];
  if (await confirm(out, `\nShare ${count(lessons.length, "lesson")} with your team?`)) return lessons;
  throw new Refusal("share-cancelled", "Nothing was shared", "To share only some lessons, name their ids.");
}

export async function share({ ids, all }: { ids: string[]; all: boolean }, context: Context): Promise<void> {
  const { out, roots } = context;
  if (all === ids.length > 0) {
    throw new UsageError("learn share takes either ids or --all", "See the ids with `keryx learn list`.");
  }
  requireConsent(context, "learn share");
  const lessons = all ? await chooseAll(context) : ids.map((id) => findLesson(context, id, SCOPES));
  if (lessons.length === 0) return out.line("There is no accepted project lesson to share.");
  // One lesson that is refused leaves no half of the set behind.
  for (const lesson of lessons) requireShareable(context, lesson);
  const paths: string[] = [];
  for (const lesson of lessons) {
    paths.push(displayPath(roots, await shareLesson(context, lesson)));
    if (!all) out.line(`${green("Shared")} ${lesson.id}\n${wrap(lessonLine(lesson), "  ")}`);
  }
  if (paths.length === 1) {
    return out.line(`Commit this file, and teammates see it as a candidate after a pull:\n  ${paths[0]}`);
  }
  const dir = displayPath(roots, sharedLessonsDir(roots));
  out.line(`Commit ${dir}/. After a pull, teammates read the ${paths.length} lessons`);
  out.line("on one card in `keryx inbox`.");
}

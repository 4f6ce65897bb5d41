import type { Guard } from "../../knowledge/condition.ts";
import { type Lesson, withText } from "../../knowledge/lesson.ts";
import { lessonLine, type LessonText, textDigest } from "../../knowledge/lesson_text.ts";
import { wasPublished } from "../../learn/apply/publish.ts";
import { withdrawCopies } from "../../learn/apply/withdraw.ts";
import { requireUndecided, requireWorded } from "../../learn/decisions/checks.ts";
import { editLesson } from "../../learn/decisions/decide.ts";
import { findLesson, shortId } from "../../learn/records/find.ts";
import { sharedLessonPath } from "../../learn/records/shared.ts";
import { conditionForMode } from "../../learn/replay/upgrade.ts";
import { requireTeachable, wordLesson } from "../../learn/teach/wording.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { displayPath, type Scope, selectScopes } from "../../store/roots.ts";
import { dim, green, wrap } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { collapse } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { renewDelivery } from "./delivery.ts";
import { applyGuardFlags, type GuardInput } from "./guard_flags.ts";
import { lessonCard } from "./lesson_view.ts";
import { skippedNotice } from "./notices.ts";
import { overlapWarnings } from "./overlap_view.ts";
import { askWording } from "./reword.ts";

interface Input extends GuardInput {
  id: string;
  scope: Scope | undefined;
  when: string | undefined;
  action: string | undefined;
}

const cancelled = () => new Refusal("edit-cancelled", "Nothing was changed", "The lesson stays as it was.");

/** A mode by itself takes the condition from the lesson's signal, if the lesson has none that allows it. */
function guardFromFlags(context: Context, lesson: Lesson, input: Input): Guard {
  const { command, path, error, mode } = input;
  const isModeAlone = mode !== undefined && (command ?? path ?? error) === undefined;
  const present = isModeAlone ? { condition: conditionForMode(context, lesson, mode) } : lesson;
  return applyGuardFlags(input, present, context.roots);
}

/** Undefined if no flag asks for a change. */
function textFromFlags(context: Context, lesson: Lesson, input: Input): LessonText | undefined {
  const { when, action, command, unless, path, error, mode } = input;
  if ((when ?? action ?? command ?? unless ?? path ?? error ?? mode) === undefined) return undefined;
  return {
    ...guardFromFlags(context, lesson, input),
    trigger: when === undefined ? lesson.trigger : wordLesson("", when, lesson.scope).trigger,
    action: action === undefined ? lesson.action : collapse(action),
  };
}

/** Takes the old wording out of the files that have it, and says where it stays. Needs `withdrawalGrant`. */
export function withdrawOldWording(context: Context, old: Lesson, edited: Lesson): void {
  const { out, roots, system } = context;
  if (old.status !== "accepted" || lessonLine(old) === lessonLine(edited)) return;
  const copies = withdrawCopies(context, old, (why) => out.note(wrap(skippedNotice(why))));
  for (const path of copies) out.line(`Removed the old wording from ${displayPath(roots, path)}`);
  if (copies.length > 0) {
    out.line(
      wrap("Add the new one with `keryx learn apply` or `keryx review learn`, then run `keryx update`."),
    );
  }
  if (wasPublished(context, old)) {
    out.line("Clients read the published wording too, until you run `keryx learn publish`.");
  }
  if (roots.initialised && system.exists(sharedLessonPath(roots, old.id))) {
    out.line(`To offer teammates the new wording:\n  keryx learn share ${shortId(old.id)}`);
  }
}

export async function edit(input: Input, context: Context): Promise<void> {
  const { out, roots } = context;
  requireConsent(context, "learn edit");
  const lesson = findLesson(context, input.id, selectScopes(roots, input.scope));
  if (lesson.status !== "accepted") requireUndecided(context, lesson);
  let text = textFromFlags(context, lesson, input);
  if (text) out.line(dim(wrap(`It was: ${lessonLine(lesson)}`)));
  else {
    out.line(`${lessonCard(context, lesson, 2)}\n`);
    text = await askWording(out, lesson, true);
  }
  if (!text) throw cancelled();
  await askToEdit(context, lesson, text);
}

/** Shows the lesson with its new text and asks once. */
export async function askToEdit(context: Context, lesson: Lesson, text: LessonText): Promise<void> {
  const { out } = context;
  const edited = withText(lesson, text);
  if (textDigest(edited) === textDigest(lesson)) return out.line("That changes nothing.");
  requireWorded(lesson, edited);
  requireTeachable(edited);
  const card = lessonCard(context, { ...edited, status: "candidate" }, 1);
  out.line(`\n${card}${overlapWarnings(context, edited)}\n`);
  const reach = lesson.scope === "user" ? " for all your projects" : "";
  if (!await confirm(out, `Accept the lesson as it now reads${reach}?`)) throw cancelled();
  const saved = await editLesson(context, lesson, text);
  out.line(green("Accepted."));
  await renewDelivery(context, [saved]);
  withdrawOldWording(context, lesson, saved);
}

// accept, reject, retire and promote.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { wasPublished } from "../../learn/apply/publish.ts";
import { withdrawCopies } from "../../learn/apply/withdraw.ts";
import {
  acceptanceChecker,
  lessonCommand,
  requireSoundText,
  requireUndecided,
  requireWorded,
} from "../../learn/decisions/checks.ts";
import { acceptLesson, refreshLesson, rejectLesson, retireLesson } from "../../learn/decisions/decide.ts";
import { promoteLesson, requirePromotable } from "../../learn/decisions/promote.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { findLesson } from "../../learn/records/find.ts";
import { sharedLessonPath } from "../../learn/records/shared.ts";
import { offeredGuard } from "../../learn/replay/upgrade.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { displayPath, type Scope } from "../../store/roots.ts";
import { green, red, wrap } from "../../terminal/output.ts";
import { askLine, confirm } from "../../terminal/prompt.ts";
import type { Context } from "../command.ts";
import { OTHER_PROJECTS, renewDelivery } from "./delivery.ts";
import { askToEdit } from "./edit.ts";
import { lessonCard } from "./lesson_view.ts";
import { overlapWarnings } from "./overlap_view.ts";

const EVIDENCE_SHOWN = 5;

interface Input {
  id: string;
  scope: Scope;
}

function subject(context: Context, verb: string, id: string, scopes: readonly Scope[]): Lesson {
  requireConsent(context, `learn ${verb}`);
  return findLesson(context, id, scopes);
}

export function report({ out }: Context, done: string, lesson: Lesson): void {
  out.line(`${done} ${lesson.id}\n${wrap(lessonLine(lesson), "  ")}`);
}

export async function accept(
  { id, scope, refresh }: Input & { refresh: boolean },
  context: Context,
): Promise<void> {
  if (refresh && scope === "user") {
    throw new UsageError("Only project lessons are indexed", "Leave out --scope user, or --refresh.");
  }
  const lesson = subject(context, "accept", id, [scope]);
  if (refresh) {
    await refreshLesson(context, lesson);
    return report(context, green(`Indexed at confidence ${lesson.confidence.toFixed(2)}:`), lesson);
  }
  const { trigger, action, status } = lesson;
  const offered = status === "accepted" ? offeredGuard(context, lesson) : {};
  if (offered.condition && !acceptanceChecker(context)(lesson)) {
    context.out.line("You accepted this without a condition. keryx can now act on it when a call matches.");
    return askToEdit(context, lesson, { trigger, action, ...offered });
  }
  if (await askToAccept(context, lesson)) return;
  throw new Refusal(
    "accept-cancelled",
    "Nothing was accepted",
    "The lesson still waits in `keryx learn review`.",
  );
}

/** Shows the lesson and asks once. `save` stores a lesson that has no record yet, after a yes. Needs `acceptGrant`. */
export async function askToAccept(
  context: Context,
  lesson: Lesson,
  save?: () => Promise<void>,
): Promise<boolean> {
  const { out } = context;
  const { scope } = lesson;
  requireUndecided(context, lesson);
  requireWorded(lesson);
  requireSoundText(lesson);
  out.line(`${lessonCard(context, lesson, EVIDENCE_SHOWN)}${overlapWarnings(context, lesson)}\n`);
  if (!await confirm(out, `Accept this lesson${scope === "user" ? " for all your projects" : ""}?`)) {
    return false;
  }
  await save?.();
  await acceptLesson(context, lesson);
  out.line(green("Accepted."));
  await renewDelivery(context, [lesson]);
  return true;
}

export async function reject({ id, scope }: Input, context: Context): Promise<void> {
  report(context, red("Rejected"), await rejectLesson(context, subject(context, "reject", id, [scope])));
  context.out.line("It will not be proposed again.");
}

export async function retire({ id, scope }: Input, context: Context): Promise<void> {
  const lesson = await retireLesson(context, subject(context, "retire", id, [scope]));
  report(context, red("Retired"), lesson);
  await renewDelivery(context);
  withdrawRetired(context, lesson);
}

/** Takes a retired lesson out of the files that have it, and says where it stays. Needs `withdrawalGrant`. */
export function withdrawRetired(context: Context, lesson: Lesson): void {
  const { out, roots, system } = context;
  const { scope } = lesson;
  const twin = acceptedLessons(context).find(({ id }) => id === lesson.id);
  if (twin) {
    return out.line(
      `It is still accepted in ${twin.scope} scope, until you run\n  ${lessonCommand("retire", twin)}`,
    );
  }
  const copies = withdrawCopies(context, lesson);
  for (const path of copies) out.line(`Removed it from ${displayPath(roots, path)}`);
  out.line("No hook delivers it any more.");
  if (copies.length > 0) {
    out.line("Run `keryx update` to take it out of your clients' copies of those files.");
  }
  if (scope === "user") out.line(wrap(OTHER_PROJECTS));
  if (wasPublished(context, lesson)) {
    out.line("You published it, so clients read it until you run `keryx learn publish` again.");
  }
  const shared = sharedLessonPath(roots, lesson.id);
  if (system.exists(shared)) {
    out.line(`To stop offering it to teammates, delete\n  ${displayPath(roots, shared)}`);
  }
}

export async function promote({ id }: { id: string }, context: Context): Promise<void> {
  const { out } = context;
  const lesson = subject(context, "promote", id, ["project"]);
  const projects = requirePromotable(context, lesson).length;
  out.line(
    `${
      lessonCard(context, lesson, EVIDENCE_SHOWN)
    }\n\nIt was accepted with high confidence in ${projects} projects.`,
  );
  if (await askLine(out, "Type the lesson's id to promote it:") !== lesson.id) {
    throw new Refusal(
      "promote-cancelled",
      "That is not the lesson's id",
      "Nothing was promoted. Type the whole id.",
    );
  }
  const promoted = await promoteLesson(context, lesson);
  out.line(
    `${green("Promoted.")} It is a candidate for all your projects, until you run\n  ${
      lessonCommand("accept", promoted)
    }`,
  );
}

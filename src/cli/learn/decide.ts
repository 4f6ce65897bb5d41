// The commands that decide on one lesson.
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
import {
  acceptLesson,
  pinLesson,
  refreshLesson,
  rejectLesson,
  restoreLesson,
  retireLesson,
} from "../../learn/decisions/decide.ts";
import { promoteLesson, requirePromotable } from "../../learn/decisions/promote.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { findLesson } from "../../learn/records/find.ts";
import { sharedLessonPath } from "../../learn/records/shared.ts";
import { offeredGuard } from "../../learn/replay/upgrade.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { displayPath, type Scope, selectScopes } from "../../store/roots.ts";
import { green, red, wrap } from "../../terminal/output.ts";
import { askLine, confirm } from "../../terminal/prompt.ts";
import type { Context } from "../command.ts";
import { renewDelivery } from "./delivery.ts";
import { askToEdit } from "./edit.ts";
import { lessonCard } from "./lesson_view.ts";
import { skippedNotice } from "./notices.ts";
import { overlapWarnings } from "./overlap_view.ts";

const EVIDENCE_SHOWN = 5;

interface Input {
  id: string;
  scope?: Scope;
}

/** The consent check comes first, so that an agent is told that and nothing else. */
function findToDecide(context: Context, verb: string, { id, scope }: Input): Lesson {
  requireConsent(context, `learn ${verb}`);
  return findLesson(context, id, selectScopes(context.roots, scope));
}

function report({ out }: Context, done: string, lesson: Lesson): void {
  out.line(`${done} ${lesson.id}\n${wrap(lessonLine(lesson), "  ")}`);
}

export async function accept(input: Input & { refresh: boolean }, context: Context): Promise<void> {
  if (input.refresh && input.scope === "user") {
    throw new UsageError("Only project lessons are indexed", "Leave out --scope user, or --refresh.");
  }
  const lesson = findToDecide(context, "accept", input);
  if (input.refresh) {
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
  requireUndecided(context, lesson);
  requireWorded(lesson);
  requireSoundText(lesson);
  out.line(`${lessonCard(context, lesson, EVIDENCE_SHOWN)}${overlapWarnings(context, lesson)}\n`);
  const reach = lesson.scope === "user" ? " for all your projects" : "";
  if (!await confirm(out, `Accept this lesson${reach}?`)) return false;
  await save?.();
  await acceptLesson(context, lesson);
  out.line(green("Accepted."));
  await renewDelivery(context, [lesson]);
  return true;
}

export async function reject(input: Input, context: Context): Promise<void> {
  report(context, red("Rejected"), await rejectLesson(context, findToDecide(context, "reject", input)));
  context.out.line("It will not be proposed again.");
}

export async function retire(input: Input, context: Context): Promise<void> {
  const lesson = await retireLesson(context, findToDecide(context, "retire", input));
  report(context, red("Retired"), lesson);
  await renewDelivery(context);
  withdrawRetired(context, lesson);
}

/** Takes a retired lesson out of the files that have it, and says where it stays. Needs `withdrawalGrant`. */
export function withdrawRetired(context: Context, lesson: Lesson): void {
  const { out, roots, system } = context;
  const twin = acceptedLessons(context).find(({ id }) => id === lesson.id);
  if (twin) {
    return out.line(
      `It is still accepted in ${twin.scope} scope, until you run\n  ${lessonCommand("retire", twin)}`,
    );
  }
  const copies = withdrawCopies(context, lesson, (why) => out.note(wrap(skippedNotice(why))));
  for (const path of copies) out.line(`Removed it from ${displayPath(roots, path)}`);
  out.line("No hook delivers it any more.");
  if (copies.length > 0) {
    out.line("Run `keryx update` to take it out of your clients' copies of those files.");
  }
  if (lesson.scope === "user") out.line(wrap("In another project with a lessons block, run `keryx update`."));
  if (wasPublished(context, lesson)) {
    out.line("You published it, so clients read it until you run `keryx learn publish` again.");
  }
  const shared = sharedLessonPath(roots, lesson.id);
  if (system.exists(shared)) {
    out.line(`To stop offering it to teammates, delete\n  ${displayPath(roots, shared)}`);
  }
}

export async function restore(input: Input, context: Context): Promise<void> {
  const lesson = await restoreLesson(context, findToDecide(context, "restore", input));
  report(context, green("Restored"), lesson);
  const command = lessonCommand(lesson.needsWording ? "edit" : "accept", lesson);
  context.out.line(`It is a candidate again. Agents get it once you accept it:\n  ${command}`);
}

async function setPin(action: "pin" | "unpin", input: Input, context: Context): Promise<void> {
  const lesson = findToDecide(context, action, input);
  await pinLesson(context, lesson, action);
  report(context, action === "pin" ? green("Pinned") : "Unpinned", lesson);
  await renewDelivery(context, [lesson]);
}

export const pin = (input: Input, context: Context) => setPin("pin", input, context);
export const unpin = (input: Input, context: Context) => setPin("unpin", input, context);

export async function promote({ id }: Input, context: Context): Promise<void> {
  const { out } = context;
  const lesson = findToDecide(context, "promote", { id, scope: "project" });
  const projects = requirePromotable(context, lesson).length;
  out.line(lessonCard(context, lesson, EVIDENCE_SHOWN));
  out.line(`\nIt was accepted with high confidence in ${projects} projects.`);
  if (await askLine(out, "Type the lesson's id to promote it:") !== lesson.id) {
    throw new Refusal(
      "promote-cancelled",
      "That is not the lesson's id",
      "Nothing was promoted. Type the whole id.",
    );
  }
  const promoted = await promoteLesson(context, lesson);
  out.line(`${green("Promoted.")} It is now a candidate for all your projects. To accept it:`);
  out.line(`  ${lessonCommand("accept", promoted)}`);
}

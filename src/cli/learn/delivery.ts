// What follows every decision that changes what agents get.
import {
  installLessonsCommand,
  refreshGuardFilters,
  refreshLessonBlocks,
} from "../../app/lesson_surfaces.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import { isGuarded } from "../../learn/delivery/guarded.ts";
import { describeOmitted, OMITTED_REMEDY, planDelivery } from "../../learn/delivery/plan.ts";
import { isPinned } from "../../learn/records/decisions.ts";
import { noteReferences } from "../../learn/references/stale.ts";
import { Refusal } from "../../refusal.ts";
import { wrap, yellow } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { skippedNotice } from "./notices.ts";

type LessonKey = Pick<Lesson, "id" | "scope">;

/** Returns whether a client gets the lessons as they are now. */
async function refreshBlocks(context: Context, advise: boolean): Promise<boolean> {
  const { out } = context;
  const { isInstalled, updated, problems } = await refreshLessonBlocks(context);
  for (const path of updated) out.line(`Updated ${path}`);
  for (const { message, hint } of problems) {
    out.line(wrap(`${yellow("Not updated:")} ${message}`));
    out.line(wrap(`${hint} Then run \`keryx update\`.`, "  "));
  }
  if (!isInstalled && advise) {
    out.line(`No client gets your lessons yet. To deliver them:\n  ${installLessonsCommand(context)}`);
  }
  return isInstalled && problems.length === 0;
}

/** Notes what the accepted lessons name. A failure costs only a later question, so it stops nothing. */
export async function renewReferences(context: Context): Promise<void> {
  try {
    await noteReferences(context);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    context.out.note(wrap(skippedNotice(error)));
  }
}

function renewGuardFilters(context: Context): void {
  const { out } = context;
  const { updated, problems } = refreshGuardFilters(context);
  for (const path of updated) out.line(`Updated the guard's filters in ${path}`);
  for (const { message, hint } of problems) {
    out.line(wrap(`${yellow("The guard may miss calls:")} ${message}`));
    out.line(wrap(`${hint} Then run \`keryx update\` there.`, "  "));
  }
}

/**
 * Refreshes the guard's filters and the managed blocks, then says whether the lessons that were just `accepted` or
 * pinned reach agents, and how many others do not. Needs `deliveryGrant`.
 */
export async function renewDelivery(context: Context, accepted: readonly LessonKey[] = []): Promise<void> {
  const { out, roots } = context;
  if (accepted.length > 0) await renewReferences(context);
  renewGuardFilters(context);
  const isConnected = roots.initialised && await refreshBlocks(context, accepted.length > 0);
  const { omitted } = planDelivery(context);
  const leftOut = accepted.filter(({ id, scope }) =>
    omitted.some((it) => it.id === id && it.scope === scope)
  );
  const them = accepted.length > 1 ? "them" : "it";
  if (leftOut[0]) {
    const which = leftOut.length === accepted.length ? them : `${leftOut.length} of them`;
    out.line(yellow(`New sessions do not get ${which}.`));
  } else if (accepted.length > 0 && isConnected) out.line(`New sessions get ${them}.`);
  const hasCondition = acceptedLessons(context).some(({ id, condition }) =>
    condition && accepted.some((it) => it.id === id)
  );
  if (hasCondition && !isGuarded(context)) {
    const conditions = accepted.length > 1 ? "their conditions" : "its condition";
    out.line(`To act on ${conditions}, a client needs the guard:`);
    out.line("  keryx integrations install --runtime <client> --surface guard");
  }
  if (omitted.length === 0) return;
  out.line(wrap(`${describeOmitted(omitted.length)}. ${OMITTED_REMEDY}`));
  if (leftOut[0] && !isPinned(context, leftOut[0])) out.line(`  ${lessonCommand("pin", leftOut[0])}`);
}

/** `renewDelivery` for the lessons that a review has accepted since it started, if there are any. */
export async function renewAfterReview(context: Context, startedAt: Date): Promise<void> {
  const accepted = acceptedLessons(context).filter(({ acceptedAt }) => {
    const at = new Date(acceptedAt);
    return at >= startedAt && at <= context.now();
  });
  if (accepted.length > 0) await renewDelivery(context, accepted);
}

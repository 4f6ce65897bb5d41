// The review's questions about lessons that name something that is gone.
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { withdrawCopies } from "../../learn/apply/withdraw.ts";
import { editLesson, retireLesson } from "../../learn/decisions/decide.ts";
import {
  describeReferences,
  findStaleLessons,
  keepLesson,
  type StaleLesson,
} from "../../learn/references/stale.ts";
import { findReferences } from "../../learn/references/names.ts";
import { Refusal } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { cardRule } from "../cards.ts";
import { askKey } from "../../terminal/prompt.ts";
import type { Context } from "../command.ts";
import { renewDelivery, renewReferences } from "./delivery.ts";
import { withdrawOldWording } from "./edit.ts";
import { lessonCard } from "./lesson_view.ts";
import { askCheckedWording } from "./reword.ts";

function describeStale({ gone }: StaleLesson): string {
  const verb = gone.length > 1 ? "are" : "is";
  return `This lesson names ${describeReferences(gone)}, which ${verb} gone. Agents get it until you decide.`;
}

/** A damaged record of references is named, and does not hold up the review. */
export function findStaleOrWarn(context: Context): StaleLesson[] {
  try {
    return findStaleLessons(context);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    context.out.note(`${yellow(`Skipped (${error.reason}):`)} ${error.message}`);
    return [];
  }
}

/** Where nothing can be decided. */
export function printStale(out: Output, stale: readonly StaleLesson[]): void {
  for (const it of stale) {
    out.line(
      `${it.lesson.id}\n${wrap(lessonLine(it.lesson), "  ")}\n${yellow(wrap(describeStale(it), "  "))}\n`,
    );
  }
}

export function staleJson({ lesson: { id, trigger, action }, gone }: StaleLesson): object {
  return { id, trigger, action, gone };
}

async function decideStale(context: Context, stale: StaleLesson): Promise<"changed" | "same" | "quit"> {
  const { out, roots } = context;
  const { lesson } = stale;
  const key = await askKey(out, "[k]eep  [e]dit  [r]etire  [s]kip  [q]uit:", ["k", "e", "r", "s", "q"]) ??
    "q";
  if (key === "q") return "quit";
  if (key === "s") return "same";
  if (key === "k") {
    await keepLesson(context, stale);
    out.line(`${green("Kept.")} You will not be asked about this again.`);
    return "same";
  }
  if (key === "r") {
    await retireLesson(context, lesson);
    out.line(`${red("Retired.")} \`keryx learn restore\` brings it back.`);
    for (const path of withdrawCopies(context, lesson)) {
      out.line(`Removed it from ${displayPath(roots, path)}`);
    }
    return "changed";
  }
  const text = await askCheckedWording(context, lesson, true);
  if (!text || lessonLine(text) === lessonLine(lesson)) return decideStale(context, stale);
  const edited = await editLesson(context, lesson, text);
  // They have just read that it is gone, and still name it.
  const gone = findReferences(edited).filter((it) => stale.gone.includes(it));
  if (gone.length > 0) await keepLesson(context, { lesson: edited, gone });
  out.line(green("Accepted."));
  withdrawOldWording(context, lesson, edited);
  return "changed";
}

/** Asks about each, and saves each answer at once. Returns whether the person quit. Needs `projectReviewGrant`. */
export async function reviewStale(context: Context, stale: readonly StaleLesson[]): Promise<boolean> {
  const { out } = context;
  const outcomes = new Set<string>();
  for (const [at, it] of stale.entries()) {
    out.line(cardRule(`Still right? ${at + 1} of ${stale.length}`));
    out.line(`${lessonCard(context, it.lesson, 1)}\n\n${yellow(wrap(describeStale(it)))}\n`);
    try {
      outcomes.add(await decideStale(context, it));
    } catch (error) {
      // Another terminal may just have decided on it.
      if (!(error instanceof Refusal)) throw error;
      out.failure(error, false);
    }
    if (outcomes.has("quit")) break;
  }
  // Also for lessons that were accepted before their file was there, or by an earlier release.
  await renewReferences(context);
  if (outcomes.has("changed")) await renewDelivery(context);
  return outcomes.has("quit");
}

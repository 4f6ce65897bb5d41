// The review's questions about lessons that name something that is gone.
import { type Answer, type Card, REVIEW_KEYS, type ReviewItem, runReview } from "../../app/review/queue.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { editLesson, retireLesson } from "../../learn/decisions/decide.ts";
import { findReferences } from "../../learn/references/names.ts";
import {
  describeReferences,
  findStaleLessons,
  keepLesson,
  type StaleLesson,
} from "../../learn/references/stale.ts";
import { catchRefusal, Refusal } from "../../refusal.ts";
import { green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { askCardKey, cardRule, reportRefusals } from "../cards.ts";
import type { Context } from "../command.ts";
import { withdrawRetired } from "./decide.ts";
import { renewDelivery, renewReferences } from "./delivery.ts";
import { withdrawOldWording } from "./edit.ts";
import { lessonCard } from "./lesson_view.ts";
import { skippedNotice } from "./notices.ts";
import { askCheckedWording } from "./reword.ts";

function describeStale({ gone }: StaleLesson): string {
  const verb = gone.length > 1 ? "are" : "is";
  return `This lesson names ${describeReferences(gone)}, which ${verb} gone. Agents get it until you decide.`;
}

/** A damaged record of references is named, and does not hold up the review. */
export function findStaleOrWarn(context: Context): StaleLesson[] {
  const stale = catchRefusal(() => findStaleLessons(context));
  if (!(stale instanceof Refusal)) return stale;
  context.out.note(skippedNotice(stale));
  return [];
}

/** Where nothing can be decided. */
export function printStale(out: Output, stale: readonly StaleLesson[]): void {
  for (const it of stale) {
    out.line(`${it.lesson.id}\n${wrap(lessonLine(it.lesson), "  ")}`);
    out.line(`${yellow(wrap(describeStale(it), "  "))}\n`);
  }
}

export function staleJson({ lesson: { id, trigger, action }, gone }: StaleLesson): object {
  return { id, trigger, action, gone };
}

async function askDecision(context: Context, lesson: Lesson, canUndo: boolean): Promise<Answer> {
  // `a` keeps too, as it accepts on every other card.
  const key = await askCardKey(context.out, "[k]eep  [e]dit  [r]etire", ["k", "a", "e", "r"], canUndo);
  if (key !== "e") return REVIEW_KEYS[key === "k" ? "a" : key];
  const edit = await askCheckedWording(context, lesson, true);
  const isChanged = edit && lessonLine(edit) !== lessonLine(lesson);
  return isChanged ? { action: "accept", edit } : askDecision(context, lesson, canUndo);
}

/** Accepting keeps the lesson or its edit, and rejecting retires it. Both return the record if it changed. */
function staleItem(context: Context, stale: StaleLesson): ReviewItem<Lesson | void> {
  return {
    async accept({ edit }) {
      if (!edit) return await keepLesson(context, stale);
      const edited = await editLesson(context, stale.lesson, edit);
      // They have just read that it is gone, and still name it.
      const gone = findReferences(edited).filter((it) => stale.gone.includes(it));
      if (gone.length > 0) await keepLesson(context, { lesson: edited, gone });
      return edited;
    },
    reject: () => retireLesson(context, stale.lesson),
  };
}

/** A card for each question. Call `finish` after the review. Needs `projectReviewGrant`. */
export function staleQuestions(
  context: Context,
  stale: readonly StaleLesson[],
): { cards: Card[]; finish(): Promise<void> } {
  const { out } = context;
  let hasChanged = false;
  const cards = stale.map((it, at): Card<Lesson | void> => ({
    items: [staleItem(context, it)],
    isRecheck: true,
    show() {
      out.line(cardRule(`Still right? ${at + 1} of ${stale.length}`));
      out.line(`${lessonCard(context, it.lesson, 1)}\n\n${yellow(wrap(describeStale(it)))}\n`);
    },
    ask: (canUndo) => askDecision(context, it.lesson, canUndo),
    report(action, [changed]) {
      if (!changed) return out.line(`${green("Kept.")} You will not be asked about this again.`);
      hasChanged = true;
      if (action === "accept") {
        out.line(green("Accepted."));
        withdrawOldWording(context, it.lesson, changed);
      } else {
        out.line(`${red("Retired.")} \`keryx learn restore\` brings it back.`);
        withdrawRetired(context, changed);
      }
    },
  }));
  async function finish(): Promise<void> {
    // Also for lessons that were accepted before their file was there, or by an earlier release.
    await renewReferences(context);
    if (hasChanged) await renewDelivery(context);
  }
  return { cards, finish };
}

/** Asks about each, and saves each answer at once. Returns whether the person quit. */
export async function reviewStale(context: Context, stale: readonly StaleLesson[]): Promise<boolean> {
  const { cards, finish } = staleQuestions(context, stale);
  const { quit } = await runReview(cards, reportRefusals(context.out));
  await finish();
  return quit;
}

// The one-key review of candidates.
import { lessonItem } from "../../app/review/items.ts";
import { type Answer, type Card, REVIEW_KEYS, type ReviewTotals, runReview } from "../../app/review/queue.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { collapse } from "../../text/strings.ts";
import { requireSoundText } from "../../learn/decisions/checks.ts";
import { requireConsent } from "../../security/consent.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { dim, green, type Output, red } from "../../terminal/output.ts";
import { askKey } from "../../terminal/prompt.ts";
import { lessonCard } from "./lesson_view.ts";
import { reword } from "./reword.ts";

const EVIDENCE_SHOWN = 4;
const QUESTION = "[a]ccept  [e]dit and accept  [r]eject  [s]kip  [q]uit:";

/** Undefined if the person gives up, or the scanner refuses what they wrote. */
async function askEdit(out: Output, lesson: Lesson): Promise<LessonText | undefined> {
  const [trigger, action] = await reword(out, { Situation: lesson.trigger, Action: lesson.action }) ?? [];
  if (trigger === undefined || action === undefined) return undefined;
  const edited = { trigger: collapse(trigger), action: collapse(action) };
  try {
    requireSoundText(edited);
    return edited;
  } catch (error) {
    out.failure(error, false);
  }
}

async function askDecision(out: Output, lesson: Lesson): Promise<Answer> {
  const key = await askKey(out, QUESTION, ["a", "e", "r", "s", "q"]) ?? "q";
  if (key !== "e") return REVIEW_KEYS[key];
  const edit = await askEdit(out, lesson);
  return edit ? { action: "accept", edit } : askDecision(out, lesson);
}

function singleLessonCard(context: Context, lesson: Lesson, position: string): Card {
  const { out } = context;
  return {
    items: [lessonItem(context, lesson)],
    show() {
      out.line(`\n${dim(`── ${position} `.padEnd(80, "─"))}`);
      out.line(`${lessonCard(context, lesson, EVIDENCE_SHOWN)}\n`);
    },
    ask: () => askDecision(out, lesson),
    report: (action) =>
      out.line(
        action === "accept" ? green("Accepted.") : `${red("Rejected.")} It will not be proposed again.`,
      ),
  };
}

/** Shows each candidate and records what the person decides, at once. Needs `decisionRow`. */
export async function inbox(context: Context, lessons: readonly Lesson[]): Promise<ReviewTotals> {
  requireConsent(context, "learn review");
  const { out } = context;
  const cards = lessons.map((lesson, at) =>
    singleLessonCard(context, lesson, `${at + 1} of ${lessons.length}`)
  );
  const totals = await runReview(cards, (error) => {
    // One lesson that cannot be decided, say because another terminal just did, does not end the review.
    if (!(error instanceof Refusal) || !error.reason.startsWith("learning-")) throw error;
    out.failure(error, false);
    return "continue";
  });
  const left = lessons.length - totals.accepted - totals.rejected;
  out.line(`\n${totals.accepted} accepted, ${totals.rejected} rejected, ${left} left for later.`);
  return totals;
}

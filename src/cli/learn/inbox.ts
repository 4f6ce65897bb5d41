// The one-key review of candidates.
import type { Lesson } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { collapse } from "../../text/strings.ts";
import { requireSoundText } from "../../learn/decisions/checks.ts";
import { acceptLesson, rejectLesson } from "../../learn/decisions/decide.ts";
import { requireConsent } from "../../security/consent.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { dim, green, type Output, red } from "../../terminal/output.ts";
import { askKey } from "../../terminal/prompt.ts";
import { lessonCard } from "./lesson_view.ts";
import { reword } from "./reword.ts";

const EVIDENCE_SHOWN = 4;

type Outcome = "accepted" | "rejected" | "skipped";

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

/** Undefined to leave the inbox. */
async function decide(context: Context, lesson: Lesson): Promise<Outcome | undefined> {
  const { out } = context;
  while (true) {
    const key = await askKey(out, "[a]ccept  [e]dit and accept  [r]eject  [s]kip  [q]uit:", [
      "a",
      "e",
      "r",
      "s",
      "q",
    ]);
    if (key === undefined || key === "q") return undefined;
    if (key === "s") return "skipped";
    if (key === "r") {
      await rejectLesson(context, lesson);
      out.line(`${red("Rejected.")} It will not be proposed again.`);
      return "rejected";
    }
    const text = key === "e" ? await askEdit(out, lesson) : lesson;
    if (!text) continue;
    await acceptLesson(context, lesson, text);
    out.line(green("Accepted."));
    return "accepted";
  }
}

/** Shows each candidate and records what the person decides, at once. Needs `decisionRow`. */
export async function inbox(context: Context, lessons: readonly Lesson[]): Promise<Record<Outcome, number>> {
  requireConsent(context, "learn review");
  const { out } = context;
  const counts = { accepted: 0, rejected: 0, skipped: 0 };
  for (const [at, lesson] of lessons.entries()) {
    out.line(`\n${dim(`── ${at + 1} of ${lessons.length} `.padEnd(80, "─"))}`);
    out.line(`${lessonCard(context, lesson, EVIDENCE_SHOWN)}\n`);
    const outcome = await decide(context, lesson).catch((error) => {
      // One lesson that cannot be decided, say because another terminal just did, does not end the review.
      if (!(error instanceof Refusal) || !error.reason.startsWith("learning-")) throw error;
      out.failure(error, false);
      return "skipped" as const;
    });
    if (!outcome) break;
    counts[outcome]++;
  }
  const left = lessons.length - counts.accepted - counts.rejected;
  out.line(`\n${counts.accepted} accepted, ${counts.rejected} rejected, ${left} left for later.`);
  return counts;
}

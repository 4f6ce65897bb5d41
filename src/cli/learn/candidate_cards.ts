// The cards of candidates, for `learn review` and the inbox.
import { lessonItem } from "../../app/review/items.ts";
import { type Answer, type Card, REVIEW_KEYS, type ReviewTotals, runReview } from "../../app/review/queue.ts";
import { canDeny, MODES } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { findWeakness, isLintLesson } from "../../learn/candidates/waiting.ts";
import { OTHER_CLONE } from "../../learn/records/shared.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { green, red } from "../../terminal/output.ts";
import { askKey } from "../../terminal/prompt.ts";
import { askCardKey, cardRule } from "../cards.ts";
import type { Context } from "../command.ts";
import { renewAfterReview } from "./delivery.ts";
import { lessonCard, lessonGroupCard } from "./lesson_view.ts";
import { overlapWarnings } from "./overlap_view.ts";
import { askCheckedWording } from "./reword.ts";

const EVIDENCE_SHOWN = 4;
const MODE_QUESTION = "Accept it to [r]emind, [s]top or [b]lock, or [c]ancel:";

async function askDecision(context: Context, lesson: Lesson, canUndo: boolean): Promise<Answer> {
  const { needsWording, trigger, action, suggestedAction, condition } = lesson;
  const hasModes = !needsWording && condition !== undefined && canDeny(condition);
  const question = !needsWording
    ? `[a]ccept  [e]dit and accept  ${hasModes ? "[m]ode  " : ""}[r]eject`
    : `[w]ord it  ${suggestedAction ? "[a]ccept the model's wording  " : ""}[r]eject`;
  const key = await askCardKey(
    context.out,
    question,
    ["a", "e", "r", ...needsWording ? ["w" as const] : [], ...hasModes ? ["m" as const] : []],
    canUndo,
  );
  if (key === "m") {
    const chosen = await askKey(context.out, MODE_QUESTION, ["r", "s", "b", "c"]);
    const mode = MODES.find((name) => name[0] === chosen);
    return mode
      ? { action: "accept", edit: { trigger, action, mode } }
      : askDecision(context, lesson, canUndo);
  }
  const answersQuestion = needsWording && key === "a";
  if (answersQuestion && suggestedAction) {
    return { action: "accept", edit: { trigger, action: suggestedAction } };
  }
  if (key !== "e" && key !== "w" && !answersQuestion) return REVIEW_KEYS[key];
  const edit = await askCheckedWording(context, lesson, key === "e");
  return edit ? { action: "accept", edit } : askDecision(context, lesson, canUndo);
}

function baseCard(
  context: Context,
  lessons: readonly Lesson[],
  position: string,
  text: () => string,
): Omit<Card, "ask"> {
  const { out } = context;
  return {
    items: lessons.map((lesson) => lessonItem(context, lesson)),
    show() {
      const warnings = lessons.map((lesson) => overlapWarnings(context, lesson)).join("");
      out.line(`${cardRule(position)}\n${text()}${warnings}\n`);
    },
    report(action, { length }) {
      const [number, they] = lessons.length > 1 ? [` ${length}`, "They"] : ["", "It"];
      out.line(
        action === "accept"
          ? green(`Accepted${number}.`)
          : `${red(`Rejected${number}.`)} ${they} will not be proposed again.`,
      );
    },
  };
}

function singleCard(context: Context, lesson: Lesson, position: string): Card {
  const card = baseCard(context, [lesson], position, () => lessonCard(context, lesson, EVIDENCE_SHOWN));
  return { ...card, ask: (canUndo) => askDecision(context, lesson, canUndo) };
}

/** What the lessons of a group that one card decides are called. Undefined for one that gets its own card. */
function groupName(lesson: Lesson): string | undefined {
  const { sharedIn } = lesson.provenance;
  if (lesson.status !== "candidate" || findWeakness(lesson)) return undefined;
  if (sharedIn === OTHER_CLONE) return "lessons that you accepted in another clone of this repository";
  if (sharedIn) return "lessons that your teammates shared";
  return isLintLesson(lesson) ? "lint rules that your agents' edits keep breaking" : undefined;
}

function groupCard(context: Context, lessons: readonly Lesson[], position: string): Card {
  const noun = lessons[0]!.provenance.sharedIn ? "lesson" : "rule";
  return {
    ...baseCard(context, lessons, position, () => lessonGroupCard(lessons, groupName(lessons[0]!)!)),
    async ask(canUndo) {
      const question = "[a]ccept all  [o]ne by one  [r]eject all";
      const key = await askCardKey(context.out, question, ["a", "o", "r"], canUndo);
      if (key !== "o") return REVIEW_KEYS[key];
      return lessons.map((lesson, at) =>
        singleCard(context, lesson, `${noun} ${at + 1} of ${lessons.length}`)
      );
    },
  };
}

/** One card a lesson, but one for each group. `others` cards follow these. */
export function candidateCards(context: Context, lessons: readonly Lesson[], others = 0): Card[] {
  const groups = [...Map.groupBy(lessons, (lesson) => groupName(lesson) ?? lesson).values()];
  return groups.map((group, at) => {
    const position = `${at + 1} of ${groups.length + others}`;
    return group.length > 1 ? groupCard(context, group, position) : singleCard(context, group[0]!, position);
  });
}

export function describeTotals({ accepted, rejected, kept, retired }: ReviewTotals, waited: number): string {
  const rechecked = kept + retired > 0 ? `${kept} kept, ${retired} retired, ` : "";
  const left = waited - accepted - rejected - kept - retired;
  return `\n${accepted} accepted, ${rejected} rejected, ${rechecked}${left} left for later.`;
}

/** Shows each candidate and records what the person decides, at once. Needs `acceptGrant`. */
export async function reviewCandidates(context: Context, lessons: readonly Lesson[]): Promise<void> {
  requireConsent(context, "learn review");
  const { out } = context;
  const startedAt = context.now();
  const totals = await runReview(candidateCards(context, lessons), (error) => {
    // One lesson that cannot be decided, say because another terminal just did, does not end the review.
    if (!(error instanceof Refusal) || !error.reason.startsWith("learning-")) throw error;
    out.failure(error, false);
    return "continue";
  });
  out.line(describeTotals(totals, lessons.length));
  await renewAfterReview(context, startedAt);
}

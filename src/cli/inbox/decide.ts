// The inbox at a person's terminal.
import { type Card, type ReviewTotals, runReview, type UndoDialog } from "../../app/review/queue.ts";
import { countWaiting, type Waiting } from "../../app/review/waiting.ts";
import { requireConsent } from "../../security/consent.ts";
import { type Output, yellow } from "../../terminal/output.ts";
import { askKey } from "../../terminal/prompt.ts";
import { cardRule, reportRefusals } from "../cards.ts";
import type { Context } from "../command.ts";
import { candidateCards, describeTotals } from "../learn/candidate_cards.ts";
import { renewAfterReview } from "../learn/delivery.ts";
import { staleQuestions } from "../learn/stale.ts";
import { memoryCard } from "../memory/review.ts";
import { proposalCard } from "./proposal_card.ts";

/** A proposal is read when its turn comes, so that its card shows the evidence as it is then. */
async function* allCards(
  context: Context,
  questions: Card[],
  { lessons, memory, proposals }: Waiting,
): AsyncIterable<Card> {
  const others = memory.length + proposals.length;
  const lessonCards = candidateCards(context, lessons, others);
  let at = lessonCards.length;
  const numbered = (kind: string, card: Card): Card => {
    const rule = cardRule(`${++at} of ${lessonCards.length + others} · ${kind}`);
    return {
      ...card,
      show() {
        context.out.line(rule);
        card.show();
      },
    };
  };
  yield* questions;
  yield* lessonCards;
  for (const entry of memory) yield numbered("memory entry", memoryCard(context, entry));
  for (const proposal of proposals) {
    yield numbered("workspace proposal", await proposalCard(context, proposal));
  }
}

function undoDialog(out: Output, hasNext: boolean): UndoDialog {
  return {
    reportHeld: () =>
      out.line(yellow("Not saved yet: that happens at your next decision, or when you quit.")),
    reportSaving: () => out.line("Saving the earlier decision:"),
    reportUndone: () => out.line("Undone."),
    async askAtEnd() {
      const key = hasNext
        ? await askKey(out, "\nThat was the last one here.  [n]ext  [u]ndo  [q]uit:", ["n", "u", "q"], "n")
        : await askKey(out, "\nThat was the last one.  [u]ndo  [q]uit:", ["u", "q"], "q");
      return key === "u" ? "undo" : key === "n" || !hasNext ? "done" : "quit";
    },
  };
}

/** `hasNext` says that another project follows. */
export async function decideAll(context: Context, waiting: Waiting, hasNext: boolean): Promise<ReviewTotals> {
  requireConsent(context, "inbox");
  const { out } = context;
  const startedAt = context.now();
  const stale = staleQuestions(context, waiting.stale);
  const cards = allCards(context, stale.cards, waiting);
  const totals = await runReview(cards, reportRefusals(out), undoDialog(out, hasNext));
  out.line(describeTotals(totals, countWaiting(waiting)));
  if (stale.cards.length > 0) await stale.finish();
  await renewAfterReview(context, startedAt);
  return totals;
}

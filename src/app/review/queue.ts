// The loop behind every review. An item carries out a decision; a card shows one or more items and asks for it.
import type { LessonText } from "../../knowledge/lesson_text.ts";

export interface AcceptOptions {
  /** The person's own wording of a lesson. */
  edit?: LessonText;
  /** The person states that they have read the item's security findings. */
  acknowledgeSecurity?: boolean;
}

/** Something that waits for a person. It is bound to the text that they saw, and refuses if that has changed. */
export interface ReviewItem<Result = unknown> {
  accept(options: AcceptOptions): Promise<Result>;
  reject(): Promise<Result>;
}

export type Decision = { action: "accept" } & AcceptOptions | { action: "reject" };

/** A list of cards is reviewed in place of this card, for example the members of a group one by one. */
export type Answer = Decision | "skip" | "quit" | Card[];

/** What the keys of a one-key review mean. */
export const REVIEW_KEYS = {
  a: { action: "accept" },
  r: { action: "reject" },
  s: "skip",
  q: "quit",
} as const satisfies Record<string, Answer>;

export interface Card<Result = unknown> {
  /** One decision applies to all of them, so `show` must print the whole text of each. */
  items: readonly ReviewItem<Result>[];
  show(): void;
  ask(): Promise<Answer>;
  /** Called with the results of the items that the decision succeeded for, if there are any. */
  report(action: Decision["action"], results: Result[]): void;
}

/** Reports an item's failure and says whether to ask again or go on. It throws to end the review. */
export type FailureHandler = (error: unknown) => "retry" | "continue";

/** Counts items, not cards. */
export interface ReviewTotals {
  accepted: number;
  rejected: number;
}

/**
 * Shows each card and records its decision at once, so quitting loses nothing. Cards of different kinds can be
 * mixed, and a generator can choose each next card. The caller has passed the consent check.
 */
export async function runReview(
  cards: Iterable<Card> | AsyncIterable<Card>,
  onFailure: FailureHandler,
): Promise<ReviewTotals> {
  const totals = { accepted: 0, rejected: 0 };

  /** Returns the items to ask about again. */
  async function apply(decision: Decision, card: Card, items: readonly ReviewItem[]): Promise<ReviewItem[]> {
    const results: unknown[] = [];
    const retries: ReviewItem[] = [];
    for (const item of items) {
      try {
        results.push(await (decision.action === "accept" ? item.accept(decision) : item.reject()));
      } catch (error) {
        if (onFailure(error) === "retry") retries.push(item);
      }
    }
    totals[`${decision.action}ed`] += results.length;
    if (results.length > 0) card.report(decision.action, results);
    return retries;
  }

  async function review(queue: typeof cards): Promise<"done" | "quit"> {
    for await (const card of queue) {
      card.show();
      for (let undecided = card.items; undecided.length > 0;) {
        const answer = await card.ask();
        if (answer === "quit" || (Array.isArray(answer) && await review(answer) === "quit")) return "quit";
        undecided = answer === "skip" || Array.isArray(answer) ? [] : await apply(answer, card, undecided);
      }
    }
    return "done";
  }

  await review(cards);
  return totals;
}

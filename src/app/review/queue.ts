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
  /** Takes back the decision just made. Absent if a written decision is final. */
  undo?(): Promise<void>;
}

export type Decision = { action: "accept" } & AcceptOptions | { action: "reject" };

/** A list of cards is reviewed in place of this card, for example the members of a group one by one. */
export type Answer = Decision | "skip" | "undo" | "quit" | Card[];

/** What the keys of a one-key review mean. */
export const REVIEW_KEYS = {
  a: { action: "accept" },
  r: { action: "reject" },
  s: "skip",
  u: "undo",
  q: "quit",
} as const satisfies Record<string, Answer>;

export interface Card<Result = unknown> {
  /** One decision applies to all of them, so `show` must print the whole text of each. */
  items: readonly ReviewItem<Result>[];
  /** It asks again about what was accepted before, so accepting keeps that and rejecting retires it. */
  isRecheck?: boolean;
  show(): void;
  /** With `canUndo`, there is an earlier decision that the answer "undo" takes back. */
  ask(canUndo: boolean): Promise<Answer>;
  /** Called with the results of the items that the decision succeeded for, if there are any. */
  report(action: Decision["action"], results: Result[]): void;
}

/** Reports an item's failure and says whether to ask again or go on. It throws to end the review. */
export type FailureHandler = (error: unknown) => "retry" | "continue";

/** Counts items, not cards. */
export interface ReviewTotals {
  accepted: number;
  rejected: number;
  kept: number;
  retired: number;
  /** Whether the person quit. */
  quit: boolean;
}

function outcomeOf({ isRecheck }: Card, { action }: Decision): Exclude<keyof ReviewTotals, "quit"> {
  if (isRecheck) return action === "accept" ? "kept" : "retired";
  return `${action}ed`;
}

/** What a review that offers undo tells and asks the person. */
export interface UndoDialog {
  /** The decision is not written yet. */
  reportHeld(): void;
  /** Comes before the card's own report of a held decision, by which time another card is on screen. */
  reportSaving(): void;
  reportUndone(): void;
  /** After the last card, so that its decision can be taken back too. */
  askAtEnd(): Promise<"undo" | "done" | "quit">;
}

interface LastDecision {
  card: Card;
  decision: Decision;
  items: readonly ReviewItem[];
  isHeld: boolean;
}

/**
 * Shows each card and records its decision at once, so quitting loses nothing. Cards of different kinds can be
 * mixed, and a generator can choose each next card. The caller has passed the consent check.
 *
 * With `dialog`, the last decision can be undone. One that would be final once written is then held until the
 * next decision or the end; if the process is killed first, its items still wait.
 */
export async function runReview(
  cards: Iterable<Card> | AsyncIterable<Card>,
  onFailure: FailureHandler,
  dialog?: UndoDialog,
): Promise<ReviewTotals> {
  const totals = { accepted: 0, rejected: 0, kept: 0, retired: 0 };
  let last: LastDecision | undefined;

  async function apply(decision: Decision, card: Card, items: readonly ReviewItem[]) {
    const results: unknown[] = [];
    const decided: ReviewItem[] = [];
    const retries: ReviewItem[] = [];
    for (const item of items) {
      try {
        results.push(await (decision.action === "accept" ? item.accept(decision) : item.reject()));
        decided.push(item);
      } catch (error) {
        if (onFailure(error) === "retry") retries.push(item);
      }
    }
    totals[outcomeOf(card, decision)] += results.length;
    if (results.length > 0) card.report(decision.action, results);
    return { decided, retries };
  }

  /** Makes the last decision final. */
  async function settle(): Promise<void> {
    const settled = last;
    last = undefined;
    if (!settled?.isHeld) return;
    dialog!.reportSaving();
    await apply(settled.decision, settled.card, settled.items);
  }

  /** Returns the items to ask about again. */
  async function decide(decision: Decision, card: Card, items: readonly ReviewItem[]): Promise<ReviewItem[]> {
    await settle();
    if (dialog && !items.every((item) => item.undo)) {
      last = { card, decision, items, isHeld: true };
      dialog.reportHeld();
      return [];
    }
    const { decided, retries } = await apply(decision, card, items);
    if (dialog && decided.length > 0) last = { card, decision, items: decided, isHeld: false };
    return retries;
  }

  /** Takes the last decision back, and asks about its card again. */
  async function undo(): Promise<"done" | "quit"> {
    if (!last) return "done";
    const { card, decision, items, isHeld } = last;
    last = undefined;
    const undone: ReviewItem[] = [];
    for (const item of items) {
      try {
        if (!isHeld) await item.undo!();
        undone.push(item);
      } catch (error) {
        onFailure(error);
      }
    }
    if (undone.length === 0) return "done";
    if (!isHeld) totals[outcomeOf(card, decision)] -= undone.length;
    dialog!.reportUndone();
    return await review([{ ...card, items: undone }]);
  }

  async function review(queue: typeof cards): Promise<"done" | "quit"> {
    for await (const card of queue) {
      card.show();
      for (let undecided = card.items; undecided.length > 0;) {
        const answer = await card.ask(last !== undefined);
        if (answer === "quit" || (Array.isArray(answer) && await review(answer) === "quit")) return "quit";
        if (answer === "skip" || Array.isArray(answer)) break;
        if (answer !== "undo") undecided = await decide(answer, card, undecided);
        else if (await undo() === "quit") return "quit";
        else card.show();
      }
    }
    return "done";
  }

  let ending = await review(cards);
  while (ending === "done" && dialog && last) {
    const answer = await dialog.askAtEnd();
    ending = answer === "undo" ? await undo() : answer;
    if (answer !== "undo") break;
  }
  await settle();
  return { ...totals, quit: ending === "quit" };
}

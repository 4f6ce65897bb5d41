// What the cards of every one-key review have in common.
import type { FailureHandler } from "../app/review/queue.ts";
import { Refusal } from "../refusal.ts";
import { dim, type Output } from "../terminal/output.ts";
import { askKey } from "../terminal/prompt.ts";

/** The line above a card, with the empty line before it. */
export function cardRule(label: string): string {
  return `\n${dim(`── ${label} `.padEnd(80, "─"))}`;
}

/** Asks for one of a card's own `keys`, or for those that every card has. Escape and Ctrl-C quit. */
export async function askCardKey<K extends string>(
  out: Output,
  choices: string,
  keys: readonly K[],
  canUndo: boolean,
): Promise<K | "s" | "u" | "q"> {
  const question = `${choices}  [s]kip  ${canUndo ? "[u]ndo  " : ""}[q]uit:`;
  return await askKey<K | "s" | "u" | "q">(out, question, [
    ...keys,
    "s",
    "q",
    ...canUndo ? ["u" as const] : [],
  ]) ?? "q";
}

/** One item that cannot be decided, say because another terminal just did, does not end the review. */
export function reportRefusals(out: Output): FailureHandler {
  return (error) => {
    if (!(error instanceof Refusal)) throw error;
    out.failure(error, false);
    return "continue";
  };
}

import { memoryItem } from "../../app/review/items.ts";
import { type Card, REVIEW_KEYS, runReview } from "../../app/review/queue.ts";
import { decideEntry, waitingEntries, type WaitingEntry } from "../../knowledge/memory/review.ts";
import { LESSON_TYPE_NOTICE } from "../../knowledge/memory/types.ts";
import { entryView } from "../../knowledge/memory/views.ts";
import { Refusal } from "../../refusal.ts";
import { isPerson, requireConsent } from "../../security/consent.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { bold, dim } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { askCardKey, reportRefusals } from "../cards.ts";
import type { Context } from "../command.ts";
import { findEntry } from "./find.ts";

const WHY = { proposed: "proposed", draft: "a draft", edited: "edited since it was accepted" };

function findWaiting(context: Context, { id, scope }: { id?: string; scope?: Scope }): WaitingEntry[] {
  const all = selectScopes(context.roots, scope).flatMap((scope) => waitingEntries(context, scope));
  return id === undefined ? all : [findEntry(all, id, "See what is waiting with `keryx memory review`.")];
}

/** The whole file, since all of it is what gets accepted. */
function printWaitingEntry({ out }: Context, { entry, why }: WaitingEntry): void {
  out.line(`${bold(entry.id)} ${dim(`${entry.scope} · ${WHY[why]}`)}`);
  out.line(`${entry.source.trimEnd().replace(/^(?=.)/gm, "  ")}\n`);
  if (entry.type === "lesson") out.line(`${dim(LESSON_TYPE_NOTICE)}\n`);
}

function report({ out }: Context, action: "accept" | "reject", id: string): void {
  out.line(`${action === "accept" ? "Accepted" : "Rejected"} ${id}.`);
}

export function memoryCard(context: Context, entry: WaitingEntry): Card<string> {
  return {
    items: [memoryItem(context, entry)],
    show: () => printWaitingEntry(context, entry),
    ask: async (canUndo) =>
      REVIEW_KEYS[await askCardKey(context.out, "[a]ccept  [r]eject", ["a", "r"], canUndo)],
    report: (action, ids) => ids.forEach((id) => report(context, action, id)),
  };
}

function* memoryCards(context: Context, entries: readonly WaitingEntry[]): Iterable<Card<string>> {
  for (const entry of entries) {
    yield memoryCard(context, entry);
    context.out.line();
  }
}

export async function review(
  input: { id?: string; scope?: Scope; json: boolean },
  context: Context,
): Promise<void> {
  const { out, roots } = context;
  const items = findWaiting(context, input);
  if (input.json) {
    return out.json({ entries: items.map(({ entry, why }) => ({ ...entryView(roots, entry), why })) });
  }
  if (items.length === 0) return out.note("No memory entry is waiting.");
  if (!isPerson(context)) {
    for (const item of items) printWaitingEntry(context, item);
    return out.note("A person decides on these with `keryx memory review`, in their own terminal.");
  }
  requireConsent(context, "memory review");
  await runReview(memoryCards(context, items), reportRefusals(out));
}

function decisionCommand(action: "accept" | "reject") {
  return async (input: { id: string; scope?: Scope }, context: Context): Promise<void> => {
    requireConsent(context, `memory ${action}`);
    const item = findWaiting(context, input)[0]!;
    printWaitingEntry(context, item);
    if (action === "accept" && !await confirm(context.out, "Accept this entry?")) {
      throw new Refusal("accept-cancelled", "Nothing was accepted", "The entry is still waiting.");
    }
    report(context, action, (await decideEntry(context, item, action)).id);
  };
}

export const accept = decisionCommand("accept");
export const reject = decisionCommand("reject");

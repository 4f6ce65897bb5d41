import { proposalItem } from "../../app/review/items.ts";
import { type Answer, type Card, REVIEW_KEYS } from "../../app/review/queue.ts";
import { toRefusal } from "../../refusal.ts";
import {
  bold,
  escapeForeign,
  green,
  type Output,
  red,
  wrap,
  wrapForeign,
  yellow,
} from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { type Inspection, inspectProposal } from "../../workspace/proposals/confirm.ts";
import type { ListedProposal } from "../../workspace/proposals/list.ts";
import type { Review } from "../../workspace/proposals/review.ts";
import { openWorkspace } from "../../workspace/registry.ts";
import { askCardKey } from "../cards.ts";
import type { Context } from "../command.ts";
import { describeAcceptance, proposalText } from "../workspace/proposal_view.ts";

/** The key that accepts a clean item never acknowledges findings: that takes a key of its own, and a yes. */
async function askDecision(out: Output, shown: Inspection | undefined, canUndo: boolean): Promise<Answer> {
  if (!shown) return REVIEW_KEYS[await askCardKey(out, "[r]eject", ["r"], canUndo)];
  if (shown.gate === "pass") {
    return REVIEW_KEYS[await askCardKey(out, "[a]ccept  [r]eject", ["a", "r"], canUndo)];
  }
  while (true) {
    const key = await askCardKey(out, "[f]indings read, accept  [r]eject", ["a", "f", "r"], canUndo);
    if (key === "a") out.line(yellow("It has security findings. Read the evidence, then press [f]."));
    else if (key !== "f") return REVIEW_KEYS[key];
    else if (await confirm(out, "Accept this, and state that you have read its security findings?")) {
      return { action: "accept", acknowledgeSecurity: true };
    }
  }
}

/** A proposal that can no longer be accepted says why, and can still be rejected. */
export async function proposalCard(context: Context, listed: ListedProposal): Promise<Card<Review>> {
  const { out } = context;
  const { workspaceId, proposalId } = listed;
  const id = { workspaceId, proposalId };
  let shown: Inspection | undefined;
  let text: string;
  try {
    const { title } = openWorkspace(context, workspaceId);
    shown = await inspectProposal(context, id);
    text = proposalText(shown, title, 80, "f");
  } catch (error) {
    const why = wrapForeign(`It cannot be accepted: ${toRefusal(error).message}.`, 80, "  ");
    text = `${bold(proposalId)}\n${wrapForeign(listed.note ?? listed.summary, 80, "  ")}\n\n${yellow(why)}`;
  }
  return {
    items: [proposalItem(context, id, "Rejected in keryx inbox", shown)],
    show: () => out.line(`${text}\n`),
    ask: (canUndo) => askDecision(out, shown, canUndo),
    report: (action, [review]) =>
      out.line(
        action === "accept"
          ? green(wrap(escapeForeign(describeAcceptance(review!))))
          : red(`Rejected ${proposalId}.`),
      ),
  };
}

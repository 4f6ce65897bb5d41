// The rows of `/review`: workspace proposals and lesson candidates.
import { lessonItem, proposalItem } from "../../app/review/items.ts";
import type { ReviewItem } from "../../app/review/queue.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { planDelivery } from "../../learn/delivery/plan.ts";
import { waitingCandidates } from "../../learn/candidates/waiting.ts";
import type { Host } from "../../store/host.ts";
import { requireProject } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import { inspectProposal } from "../../workspace/proposals/confirm.ts";
import { findProposals, type ListedProposal } from "../../workspace/proposals/list.ts";
import type { Review } from "../../workspace/proposals/review.ts";
import { openWorkspace } from "../../workspace/registry.ts";
import { lessonCard } from "../learn/lesson_view.ts";
import { overlapWarnings } from "../learn/overlap_view.ts";
import { describeAcceptance, proposalText } from "../workspace/proposal_view.ts";

const EVIDENCE_SHOWN = 4;
const DECLINED = "Declined in /review";

interface Detail<Result = unknown> {
  /** All that an acceptance covers. Without it, the item can only be declined. */
  text?: string;
  item: ReviewItem<Result>;
  describe(action: "accept" | "reject", result: Result): string;
}

export interface Row {
  kind: string;
  summary: string;
  flagged: boolean;
  /** `onError` gets the reason why the item can no longer be accepted. */
  open(width: number, onError: (error: unknown) => void): Promise<Detail>;
}

function proposalRow(host: Host, { workspaceId, proposalId, kind, summary, gate }: ListedProposal): Row {
  const id = { workspaceId, proposalId };
  const describe = (action: string, review: Review) =>
    action === "accept" ? describeAcceptance(review) : "Declined.";
  return {
    kind,
    summary,
    flagged: gate !== "pass",
    async open(width, onError) {
      try {
        const inspection = await inspectProposal(host, id);
        const text = proposalText(inspection, openWorkspace(host, workspaceId).title, width, "s");
        return { text, item: proposalItem(host, id, DECLINED, inspection), describe };
      } catch (error) {
        onError(error);
        return { item: proposalItem(host, id, DECLINED), describe };
      }
    },
  };
}

function lessonRow(host: Host, lesson: Lesson): Row {
  const describe = (action: string) =>
    action !== "accept"
      ? "Declined. It will not be proposed again."
      : planDelivery(host).omitted.some(({ id }) => id === lesson.id)
      ? `Accepted, but there is no room to deliver it. To put it first: ${lessonCommand("pin", lesson)}`
      : "Accepted. The next session starts with it.";
  return {
    kind: "lesson",
    summary: `${lesson.trigger}: ${lesson.action}`,
    flagged: false,
    open: () =>
      Promise.resolve({
        text: lessonCard(host, lesson, EVIDENCE_SHOWN) + overlapWarnings(host, lesson),
        item: lessonItem(host, lesson),
        describe,
      }),
  };
}

/** Proposals first, newest first. `notes` names what is left out. */
export async function waitingRows(host: Host): Promise<{ rows: Row[]; notes: string[] }> {
  requireProject(host.roots);
  const { proposals, skipped } = await findProposals(host);
  const { shown, hidden, unreadable } = waitingCandidates(host);
  const problems = [...skipped, ...unreadable.map(({ refusal }) => refusal)];
  return {
    rows: [
      ...proposals.reverse().map((proposal) => proposalRow(host, proposal)),
      ...shown.map((lesson) => lessonRow(host, lesson)),
    ],
    notes: [
      ...problems.map(({ message }) => `Left out: ${message}`),
      ...hidden.length ? [`${count(hidden.length, "weak candidate")} in \`keryx learn review --all\`.`] : [],
    ],
  };
}

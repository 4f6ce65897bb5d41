// Lessons, memory entries and workspace proposals as items of the review queue.
import type { Lesson } from "../../knowledge/lesson.ts";
import { decideEntry, type EntryDecision, type WaitingEntry } from "../../knowledge/memory/review.ts";
import { acceptLesson, rejectLesson } from "../../learn/decisions/decide.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { confirmProposal, type Inspection, type ProposalId } from "../../workspace/proposals/confirm.ts";
import { type Review, reviewProposal } from "../../workspace/proposals/review.ts";
import { undoDecision } from "../../learn/decisions/undo.ts";
import { readLesson } from "../../learn/records/store.ts";
import type { ReviewItem } from "./queue.ts";

export function lessonItem(host: Host, lesson: Lesson): ReviewItem<Lesson> {
  let undo: () => Promise<void>;
  async function decide(change: () => Promise<Lesson>): Promise<Lesson> {
    const before = readLesson(host, lesson.scope, lesson.id);
    const decided = await change();
    undo = () => undoDecision(host, decided, before);
    return decided;
  }
  return {
    accept({ edit, acknowledgeSecurity }) {
      if (!acknowledgeSecurity) return decide(() => acceptLesson(host, lesson, edit));
      throw new Refusal("acknowledgement-unavailable", "A lesson has no findings to acknowledge", "Use [a].");
    },
    reject: () => decide(() => rejectLesson(host, lesson)),
    // Only a person's accept can write a record that says `accepted`, so such a one cannot be put back.
    undo: lesson.status === "candidate" ? () => undo() : undefined,
  };
}

/** Both decisions return the entry's id. */
export function memoryItem(host: Host, waiting: WaitingEntry): ReviewItem<string> {
  let decision: EntryDecision;
  const decide = async (action: "accept" | "reject") =>
    (decision = await decideEntry(host, waiting, action)).id;
  return { accept: () => decide("accept"), reject: () => decide("reject"), undo: () => decision.undo() };
}

/**
 * `shown` is what the person was shown. Without it, the proposal can only be rejected.
 * `reason` is recorded with a rejection. There is no undo: an acceptance spends a token, and an outcome is final.
 */
export function proposalItem(
  host: Host,
  id: ProposalId,
  reason: string,
  shown?: Inspection,
): ReviewItem<Review> {
  return {
    async accept({ acknowledgeSecurity = false }) {
      if (!shown) throw new Error("A proposal must be shown before it is accepted");
      if (shown.gate !== "pass" && !acknowledgeSecurity) {
        const hint = "Read the evidence, then use [s] to state that you have.";
        throw new Refusal("security_acknowledgement_required", "It has security findings", hint);
      }
      const { proposalHash } = shown;
      const { token } = await confirmProposal(host, { ...id, acknowledgeSecurity, proposalHash });
      const review = await reviewProposal(host, { ...id, decision: "accepted", confirmToken: token });
      if (review.event.acceptance) return review;
      throw new Refusal("stale", `Nothing was written: ${review.event.reason}`, "Propose it again.");
    },
    reject: () => reviewProposal(host, { ...id, decision: "rejected", reason }),
  };
}

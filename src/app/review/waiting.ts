// All that waits for a person's decision.
import type { Lesson } from "../../knowledge/lesson.ts";
import { waitingEntries, type WaitingEntry } from "../../knowledge/memory/review.ts";
import { waitingCandidates } from "../../learn/candidates/waiting.ts";
import { findStaleLessons, type StaleLesson } from "../../learn/references/stale.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { findProposals, type ListedProposal } from "../../workspace/proposals/list.ts";

export interface Waiting {
  /** Best first. */
  lessons: Lesson[];
  /** The candidates that do not count as waiting. */
  weak: Lesson[];
  /** Accepted lessons that name something that is gone. */
  stale: StaleLesson[];
  memory: WaitingEntry[];
  /** Oldest first. */
  proposals: ListedProposal[];
  /** What could not be read. It hides nothing else. */
  skipped: (Pick<Refusal, "message"> & Partial<Pick<Refusal, "reason" | "hint">>)[];
}

export async function findWaiting(host: Host, only?: Scope): Promise<Waiting> {
  const waiting: Waiting = { lessons: [], weak: [], stale: [], memory: [], proposals: [], skipped: [] };
  const scopes = selectScopes(host.roots, only);
  async function attempt(read: () => void | Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      waiting.skipped.push(...toRefusals(error));
    }
  }
  await attempt(() => {
    const { shown, hidden, unreadable } = waitingCandidates(host, {
      scope: scopes[1] ? undefined : scopes[0],
    });
    [waiting.lessons, waiting.weak] = [shown, hidden];
    waiting.skipped.push(...unreadable.map(({ refusal }) => refusal));
  });
  for (const scope of scopes) await attempt(() => void waiting.memory.push(...waitingEntries(host, scope)));
  if (!scopes.includes("project")) return waiting;
  await attempt(() => void (waiting.stale = findStaleLessons(host)));
  await attempt(async () => {
    const { proposals, skipped } = await findProposals(host);
    waiting.proposals = proposals;
    waiting.skipped.push(...skipped);
  });
  return waiting;
}

export function countWaiting({ lessons, stale, memory, proposals }: Waiting): number {
  return lessons.length + stale.length + memory.length + proposals.length;
}

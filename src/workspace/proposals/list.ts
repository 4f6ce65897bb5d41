import type { Host } from "../../store/host.ts";
import { compareText } from "../../text/strings.ts";
import { findOutcome, readSteps } from "../activity.ts";
import { attempt, toSkipped } from "../attempt.ts";
import type { Manifest } from "../manifest.ts";
import type { Skipped } from "../ports.ts";
import { chooseWorkspaces } from "../registry.ts";
import type { ProposalStep } from "../schemas.ts";
import { checkEvidence } from "./evidence.ts";
import { type Proposal, securitySchema } from "./records.ts";
import { openProposal, proposalIds, readProposalText } from "./store.ts";

async function describeProposal(host: Host, proposal: Proposal, outcome?: ProposalStep) {
  const { workspaceId, id: proposalId, kind, summary, sessionId, author, createdAt } = proposal;
  const { note, text } = readProposalText(host, proposal);
  return {
    type: "proposal",
    workspaceId,
    proposalId,
    kind,
    status: outcome?.toStatus ?? "proposed",
    /** Whether its evidence is still what it was proposed from. */
    fresh: (await checkEvidence(host, proposal)).every(({ fresh }) => fresh),
    /** As recorded. Confirming scans again. */
    gate: securitySchema.safeParse(proposal.security).data?.gate ?? "unreadable",
    summary,
    note: note || undefined,
    text: text || undefined,
    sessionId,
    author,
    createdAt,
  } as const;
}
export type ListedProposal = Awaited<ReturnType<typeof describeProposal>>;

interface ProposalList {
  /** Oldest first. */
  proposals: ListedProposal[];
  skipped: Skipped[];
}

/** Every proposal of these workspaces, decided or not. A damaged one hides no other. */
export async function listProposals(host: Host, workspaces: readonly Manifest[]): Promise<ProposalList> {
  const list: ProposalList = { proposals: [], skipped: [] };
  for (const { id: workspaceId } of workspaces) {
    const found = attempt(workspaceId, list.skipped, () => {
      const steps = readSteps(host, workspaceId);
      return proposalIds(host, workspaceId).map((id) => ({ id, outcome: findOutcome(steps.get(id)) }));
    });
    for (const { id, outcome } of found) {
      try {
        list.proposals.push(await describeProposal(host, openProposal(host, workspaceId, id), outcome));
      } catch (error) {
        list.skipped.push(toSkipped(id, error));
      }
    }
  }
  list.proposals.sort((a, b) => compareText(a.createdAt, b.createdAt));
  return list;
}

export function isPending({ status }: ListedProposal): boolean {
  return status === "proposed";
}

/** The pending proposals of one workspace or of every one, or with `all` the decided ones too. */
export async function findProposals(
  host: Host,
  { workspaceId, all }: { workspaceId?: string; all?: boolean } = {},
): Promise<ProposalList> {
  const chosen = chooseWorkspaces(host, workspaceId);
  const { proposals, skipped } = await listProposals(host, chosen.workspaces);
  return {
    proposals: all ? proposals : proposals.filter(isPending),
    skipped: [...chosen.skipped, ...skipped],
  };
}

// A person reads a proposal and gets the token that lets it be accepted.
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { findOutcome, readSteps } from "../activity.ts";
import { openWorkspace, requireActive, withWorkspace } from "../registry.ts";
import { checkEvidence } from "./evidence.ts";
import { currentGate, type Gate } from "./gate.ts";
import type { Proposal } from "./records.ts";
import {
  alreadyDecided,
  cleanProposalText,
  hashProposal,
  openProposal,
  type ProposalText,
  readProposalText,
  writeProposalText,
} from "./store.ts";
import { findConfirmReceipt, issueToken } from "./token.ts";

export interface ProposalId {
  workspaceId: string;
  proposalId: string;
}

/** All that a person needs to see before confirming. */
export interface Inspection extends ProposalText, Gate {
  proposal: Proposal;
  proposalHash: string;
}

/** The proposal as it would be accepted, with the reviewer's words in place. Refuses what cannot be. */
export async function inspectProposal(
  host: Host,
  request: ProposalId & Partial<ProposalText>,
): Promise<Inspection> {
  const { id } = openWorkspace(host, request.workspaceId);
  const proposal = openProposal(host, id, request.proposalId);
  const outcome = findOutcome(readSteps(host, id).get(proposal.id));
  if (outcome) throw alreadyDecided(outcome);
  const stored = readProposalText(host, proposal);
  const words = cleanProposalText({ note: request.note ?? stored.note, text: request.text ?? stored.text });
  const evidence = await checkEvidence(host, proposal);
  const gate = currentGate(proposal, words, evidence);
  const changed = evidence.find(({ fresh }) => !fresh);
  if (changed) {
    const hint = "Dismiss this proposal, and propose again from its session.";
    throw new Refusal("stale", `The evidence ${changed.uri} changed after the proposal was made`, hint);
  }
  return { proposal, ...words, ...gate, proposalHash: hashProposal(proposal, words) };
}

interface ConfirmRequest extends ProposalId, Partial<ProposalText> {
  acknowledgeSecurity?: boolean;
  /** From the `Inspection` that the person saw. If the proposal has changed since, no token is issued. */
  proposalHash: string;
}

export function requireReviewer(host: Host): void {
  requireConsent(host, "workspace confirm-review");
}

/** The grant must list `AGENT_MARKERS`. No tool that a model can call may lead here. */
export function confirmProposal(
  host: Host,
  request: ConfirmRequest,
): Promise<{ token: string; expiresAt: string }> {
  requireReviewer(host);
  return withWorkspace(host, request.workspaceId, "editor", async (workspace) => {
    requireActive(workspace);
    const { proposal, proposalHash, gate, note, text } = await inspectProposal(host, request);
    if (proposalHash !== request.proposalHash) {
      throw new Refusal("stale", `${proposal.id} changed while you were reading it`, "Read it again.");
    }
    if (!note && !text) {
      throw new Refusal(
        "invalid_proposal",
        `${proposal.id} has no text to accept`,
        "Give it with --text.",
      );
    }
    const spent = findConfirmReceipt(host, proposal);
    if (spent && spent.proposalHash !== proposalHash) {
      const hint = "Finish or decline it with `keryx workspace review`.";
      throw new Refusal(
        "conflict",
        `An acceptance of ${proposal.id} with different text was interrupted`,
        hint,
      );
    }
    const securityAcknowledged = gate === "needs-approval";
    if (securityAcknowledged && !request.acknowledgeSecurity) {
      throw new Refusal(
        "security_acknowledgement_required",
        `${proposal.id} has security findings`,
        "Read the evidence, then re-run with --acknowledge-security to state that you have.",
      );
    }
    if (request.note !== undefined || request.text !== undefined) {
      writeProposalText(host, proposal, { note, text });
    }
    return issueToken(host, proposal, { proposalHash, securityAcknowledged });
  });
}

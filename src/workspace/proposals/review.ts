// Decides a proposal. Needs write access to `workspaces/`, and to accept, the three target folders.
import { Refusal } from "../../refusal.ts";
import { redactSecrets } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { findOutcome, readSteps } from "../activity.ts";
import { LABEL, newId } from "../ids.ts";
import type { Decision } from "../kinds.ts";
import type { Manifest } from "../manifest.ts";
import type { Judge } from "../ports.ts";
import { requireActive, withWorkspace } from "../registry.ts";
import type { ProposalStep } from "../schemas.ts";
import { accept, undoAcceptance } from "./accept.ts";
import type { ProposalId } from "./confirm.ts";
import { checkForDuplicates, type DedupResult } from "./dedup.ts";
import { checkEvidence } from "./evidence.ts";
import { currentGate } from "./gate.ts";
import type { ConfirmReceipt, Proposal } from "./records.ts";
import { ReviewLog } from "./review_log.ts";
import { alreadyDecided, hashProposal, openProposal, readProposalText, reviewFiles } from "./store.ts";
import { checkToken, confirmHint, findConfirmReceipt, spendToken } from "./token.ts";

const MAX_REASON = 2000;

export interface ReviewRequest extends ProposalId {
  decision: Decision;
  reason?: string;
  idempotencyKey?: string;
  confirmToken?: string;
}

export interface Review extends DedupResult {
  event: ProposalStep;
}

/** Before anything is spent. */
function checkRequest({ idempotencyKey, reason = "" }: ReviewRequest): void {
  if (idempotencyKey !== undefined && !LABEL.test(idempotencyKey)) {
    const hint = "Use 1 to 256 letters, digits and . _ : -";
    throw new Refusal("invalid_proposal", "That is not an idempotency key", hint);
  }
  if (reason.length <= MAX_REASON) return;
  throw new Refusal("invalid_proposal", `The reason is over ${MAX_REASON} characters`, "Shorten it.");
}

async function authorise(
  host: Host,
  proposal: Proposal,
  token: string | undefined,
  key: string,
): Promise<ConfirmReceipt> {
  const words = readProposalText(host, proposal);
  const stored = checkToken(host, proposal, hashProposal(proposal, words), token);
  // Evidence that has changed is not judged here: it makes the proposal stale.
  const evidence = (await checkEvidence(host, proposal)).filter(({ fresh }) => fresh);
  if (currentGate(proposal, words, evidence).gate !== "pass" && !stored.securityAcknowledged) {
    const message = `${proposal.id} has security findings, and this token does not acknowledge them`;
    const hint = confirmHint(proposal, " --acknowledge-security");
    throw new Refusal("security_acknowledgement_required", message, hint);
  }
  return spendToken(host, proposal, stored, key);
}

async function decide(host: Host, workspace: Manifest, request: ReviewRequest): Promise<ProposalStep> {
  const { decision, idempotencyKey = crypto.randomUUID() } = request;
  const reason = request.reason && redactSecrets(request.reason);
  const proposal = openProposal(host, workspace.id, request.proposalId);
  const steps = readSteps(host, workspace.id).get(proposal.id) ?? [];
  const outcome = findOutcome(steps);
  if (outcome) {
    if (outcome.idempotencyKey === idempotencyKey) return outcome;
    throw alreadyDecided(outcome);
  }
  // A decision that was filed, but never became a transition, did not happen.
  for (const path of reviewFiles(host, proposal, "decision.json")) host.system.remove(path);
  const log = new ReviewLog(host, workspace, proposal, steps, idempotencyKey);
  const begun = findConfirmReceipt(host, proposal);
  if (decision === "accepted") {
    if (!begun) requireActive(workspace);
    const receipt = begun ?? await authorise(host, proposal, request.confirmToken, idempotencyKey);
    return accept(host, workspace, proposal, receipt, log, reason);
  }
  if (begun) undoAcceptance(host, workspace, proposal);
  const { reviewer, now: decidedAt } = log;
  log.write("decision", { id: newId("review"), decision, reviewer, decidedAt, reason });
  return log.transition(decision, { reason });
}

export async function reviewProposal(host: Host, request: ReviewRequest, judge?: Judge): Promise<Review> {
  checkRequest(request);
  const event = await withWorkspace(host, request.workspaceId, "editor", (ws) => decide(host, ws, request));
  const targetRef = event.acceptance?.targetWrite.targetRef;
  // If the knowledge files cannot be listed, the review succeeds without the hint.
  return { event, ...targetRef ? await checkForDuplicates(host, targetRef, judge).catch(() => ({})) : {} };
}

// Carries out a confirmed acceptance. Every step can be done again, and the transition comes last: so after
// a crash the proposal is still pending, and the next review finishes or undoes what was begun.
import { entryDigest } from "../../knowledge/memory/scan.ts";
import { toRefusal } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { newId } from "../ids.ts";
import type { Manifest } from "../manifest.ts";
import { BASELINE } from "../policy/policy.ts";
import { referenceTo } from "../reference.ts";
import { saveWorkspace } from "../registry.ts";
import type { ProposalStep } from "../schemas.ts";
import { checkEvidence } from "./evidence.ts";
import type { ConfirmReceipt, Proposal } from "./records.ts";
import type { ReviewLog } from "./review_log.ts";
import { hashProposal, readProposalText } from "./store.ts";
import { proposalTarget, toKnowledge, undoTarget, writeTarget } from "./targets.ts";
import { recordTrusted } from "../../store/trust.ts";

/** Takes back the file and its registration. Returns the workspace without them. */
export function undoAcceptance(host: Host, workspace: Manifest, proposal: Proposal): Manifest {
  const uri = referenceTo(host.roots, proposalTarget(host, proposal).path);
  const resources = workspace.resources.filter((known) => known.uri !== uri);
  const saved = resources.length < workspace.resources.length
    ? saveWorkspace(host, { ...workspace, resources })
    : workspace;
  undoTarget(host, proposal);
  return saved;
}

export async function accept(
  host: Host,
  opened: Manifest,
  proposal: Proposal,
  { proposalHash, securityAcknowledged }: ConfirmReceipt,
  log: ReviewLog,
  reason: string | undefined,
): Promise<ProposalStep> {
  const { reviewer, idempotencyKey } = log;
  const { evidence } = proposal;
  const policy = { policyRef: BASELINE.ref, policyRevision: BASELINE.revision };
  const security = {
    gate: securityAcknowledged ? "needs-approval" : "pass",
    securityAcknowledged,
    ...policy,
  };
  const approved = { reviewer, ...policy, decidedAt: log.now, decision: "approved-for-guarded-write" };
  const approvalRef = log.write("approval", approved);
  const intent = {
    intentId: newId("intent"),
    reviewer,
    approvalRef,
    security,
    evidence,
    createdAt: log.now,
  };
  const writeIntentRef = log.write("write-intent", log.step("proposal-write-intent", intent));

  const { owner, path } = proposalTarget(host, proposal);
  const targetRef = referenceTo(host.roots, path);
  let digest: string;
  let workspace = opened;
  try {
    workspace = undoAcceptance(host, workspace, proposal);
    const words = readProposalText(host, proposal);
    if (hashProposal(proposal, words) !== proposalHash) {
      throw new Error("The proposal changed after it was confirmed");
    }
    const changed = (await checkEvidence(host, proposal)).find(({ fresh }) => !fresh);
    if (changed) throw new Error(`The evidence ${changed.uri} changed after the proposal was made`);
    const text = writeTarget(host, proposal, toKnowledge(workspace, words));
    digest = entryDigest(text);
    const resource = { kind: owner, uri: targetRef, digest: sha256(text) };
    saveWorkspace(host, { ...workspace, resources: [...workspace.resources, resource] });
  } catch (error) {
    try {
      undoTarget(host, proposal);
    } catch (undoing) {
      // What kept the file from being written may keep its folder from being read. But a file that is
      // really there must not outlive a stale proposal, so then the proposal stays pending.
      if (isThere(host, path)) throw undoing;
    }
    return log.transition("stale", { reason: toRefusal(error).message });
  }

  recordTrusted(host, "workspaces", { [targetRef]: digest });
  const completedAt = log.now;
  const receiptRef = log.write("write-result", { ok: true, owner, targetRef, digest, completedAt });
  const outcome = {
    reviewer,
    proposalHash,
    security,
    freshness: { state: "fresh", verifiedAt: completedAt, evidenceRevision: evidence[0].revision },
    targetWrite: { receiptRef, targetRef, digest, completedAt },
  };
  const decided = { id: newId("review"), decision: "accepted", decidedAt: log.now, reason, ...outcome };
  const reviewDecisionRef = log.write("decision", decided);
  const acceptance = { reviewDecisionRef, writeIntentRef, ...outcome, evidence, idempotencyKey };
  return log.transition("accepted", { reason, acceptance });
}

function isThere({ system }: Host, path: string): boolean {
  try {
    return system.kind(path) === "file";
  } catch {
    return false;
  }
}

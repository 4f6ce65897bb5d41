// Needs read access to the sessions and write access to `workspaces/`.
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { clip, count, oneLine } from "../../text/strings.ts";
import { recordActivity } from "../activity.ts";
import { currentSubject, LABEL, newId } from "../ids.ts";
import type { ProposalKind } from "../kinds.ts";
import type { Manifest } from "../manifest.ts";
import { BASELINE } from "../policy/policy.ts";
import type { SessionReport, Sessions } from "../ports.ts";
import { requireActive, withWorkspace } from "../registry.ts";
import { writeEvidence } from "./evidence.ts";
import { findingsInText, gateForFindings } from "./gate.ts";
import { isPending, listProposals } from "./list.ts";
import type { Proposal } from "./records.ts";
import {
  cleanProposalText,
  hashProposal,
  MAX_TEXT,
  proposalFile,
  type ProposalText,
  summarizeProposal,
  writeProposalText,
} from "./store.ts";

const MIN_MESSAGES = 2;
/** With this many waiting, a running session can add none. */
const MAX_PENDING = 20;
const WRAP_UP_MS = 3_600_000;

interface Draft extends Partial<ProposalText> {
  workspaceId: string;
  kind: ProposalKind;
  proposalRevision?: string;
}

type Proposed = Proposal & ProposalText & { proposalHash: string };

function requireCompleted({ id, status, messageCount }: SessionReport): void {
  if (messageCount < MIN_MESSAGES) {
    const message = `Session ${id} has ${count(messageCount, "message")}; a proposal needs ${MIN_MESSAGES}`;
    throw new Refusal("session_too_short", message, "Propose from a session in which work was done.");
  }
  if (status === "completed") return;
  throw new Refusal(
    "trusted_wrap_up_required",
    `Session ${id} is not completed: it is ${status === "working" ? "in the middle of a turn" : status}`,
    "Let it finish, or resume it and finish a turn. An imported session must then be imported again.",
  );
}

/** With no words given, the session's own notes of this kind, else its last answer, are the draft. */
function draftProposalText({ note, text, kind }: Draft, { seeds, outcome }: SessionReport): ProposalText {
  const given = cleanProposalText({ note, text });
  if (given.note || given.text) return given;
  const own = seeds.filter((seed) => seed.kind === kind).map((seed) => seed.text);
  return cleanProposalText({ text: clip(own.join("\n\n") || outcome, MAX_TEXT) });
}

function writeProposal(host: Host, workspace: Manifest, report: SessionReport, request: Draft): Proposed {
  const { kind, proposalRevision = "1" } = request;
  const words = draftProposalText(request, report);
  const evidence = writeEvidence(host, workspace.id, report);
  const evidenceRef = evidence.uri;
  const inSession = report.findings.map(({ category, rule }) => ({ category, rule, evidenceRef }));
  const now = host.now();
  const proposal: Proposal = {
    schemaVersion: "1.0",
    recordType: "proposal-created",
    id: newId("proposal"),
    proposalRevision,
    correlationId: crypto.randomUUID(),
    workspaceId: workspace.id,
    kind,
    status: "proposed",
    summary: oneLine(summarizeProposal(words) || report.title, 160),
    evidence: [evidence],
    wrapUp: {
      id: `wrapup-${report.id}`,
      source: "session",
      sourceRef: evidence.uri,
      sourceRevision: evidence.revision,
      issuedAt: now.toISOString(),
      expiresAt: new Date(now.getTime() + WRAP_UP_MS).toISOString(),
    },
    sessionId: report.id,
    author: currentSubject(host),
    security: {
      ...gateForFindings([...inSession, ...findingsInText(words)]),
      redacted: true,
      policyRef: BASELINE.ref,
      policyRevision: BASELINE.revision,
    },
    createdAt: now.toISOString(),
  };
  // The record comes last: until it is there, there is no proposal.
  writeProposalText(host, proposal, words);
  writeRecord(host.system, proposalFile(host, proposal, "json"), proposal, PRIVATE);
  recordActivity(host, workspace.id, "proposal-created", {
    reference: { kind: "session", uri: evidence.uri },
  });
  return { ...proposal, ...words, proposalHash: hashProposal(proposal, words) };
}

function requireProposable(workspace: Manifest, { proposalRevision = "1" }: Draft): void {
  requireActive(workspace);
  if (LABEL.test(proposalRevision)) return;
  throw new Refusal("invalid_proposal", "That is not a revision", "Use letters, digits and . _ : -");
}

export function createProposal(
  host: Host,
  sessions: Sessions,
  request: Draft & { sessionId: string },
): Promise<Proposed> {
  return withWorkspace(host, request.workspaceId, "editor", (workspace) => {
    requireProposable(workspace, request);
    const report = sessions.report(request.sessionId);
    requireCompleted(report);
    return writeProposal(host, workspace, report, request);
  });
}

/** From a session that is still running. It has no last answer, so its agent gives the words. */
export function createLiveProposal(host: Host, report: SessionReport, request: Draft): Promise<Proposed> {
  return withWorkspace(host, request.workspaceId, "editor", async (workspace) => {
    requireProposable(workspace, request);
    if (!request.note?.trim() && !request.text?.trim()) {
      throw new Refusal("invalid_proposal", "The proposal is empty", "Give a note, a text or both.");
    }
    const pending = (await listProposals(host, [workspace])).proposals.filter(isPending).length;
    if (pending < MAX_PENDING) return writeProposal(host, workspace, report, request);
    throw new Refusal(
      "too-many-proposals",
      `${pending} proposals wait in this workspace already`,
      "A person has to decide on some first, in `keryx inbox`.",
    );
  });
}

import { workspaceSessions } from "../../app/workspace/sessions.ts";
import { UsageError } from "../../refusal.ts";
import { bold, dim, wrap, yellow } from "../../terminal/output.ts";
import type { ProposalKind } from "../../workspace/kinds.ts";
import type { Judge } from "../../workspace/ports.ts";
import {
  confirmProposal,
  type Inspection,
  inspectProposal,
  type ProposalId,
  requireReviewer,
} from "../../workspace/proposals/confirm.ts";
import { createProposal } from "../../workspace/proposals/propose.ts";
import { reviewProposal, type ReviewRequest } from "../../workspace/proposals/review.ts";
import { MAX_TEXT_BYTES, type ProposalText } from "../../workspace/proposals/store.ts";
import type { Context } from "../command.ts";
import { readInput } from "../stdin.ts";

const JUDGE_TIMEOUT_MS = 60_000;

type TextFlags = Partial<ProposalText> & { textFile?: string };

async function readTextFlags(
  { note, text, textFile }: TextFlags,
  context: Context,
): Promise<Partial<ProposalText>> {
  if (textFile === undefined) return { note, text };
  if (text !== undefined) {
    throw new UsageError("--text and --text-file exclude each other", "Give one of them.");
  }
  return { note, text: await readInput(context, textFile, MAX_TEXT_BYTES) };
}

export async function propose(
  input: TextFlags & { workspaceId: string; kind: ProposalKind; session: string; proposalRevision?: string },
  context: Context,
): Promise<void> {
  const request = { ...input, ...await readTextFlags(input, context), sessionId: input.session };
  context.out.json(await createProposal(context, workspaceSessions(context), request));
}

function renderInspection({ proposal, note, text, gate, findings }: Inspection): string {
  const found = findings.map(({ category, rule, evidenceRef }) =>
    `  ${category} (${rule}) in ${evidenceRef}`
  );
  return [
    `${bold(proposal.id)} ${dim(proposal.kind)}`,
    ...[wrap(note, "  "), text.replace(/^(?=.)/gm, "  ")].filter((words) => words.trim() !== ""),
    `${dim("Evidence:")} ${proposal.evidence.map(({ uri }) => uri).join(" ")}`,
    ...gate === "pass"
      ? []
      : [[yellow("security findings in this proposal's evidence:"), ...found].join("\n")],
  ].join("\n\n") + "\n";
}

export async function confirmReview(
  input: ProposalId & TextFlags & { acknowledgeSecurity: boolean },
  context: Context,
): Promise<void> {
  requireReviewer(context);
  const request = { ...input, ...await readTextFlags(input, context) };
  const inspection = await inspectProposal(context, request);
  // Standard output is the stream that is known to be the person's terminal.
  context.out.line(renderInspection(inspection));
  context.out.json(await confirmProposal(context, { ...request, proposalHash: inspection.proposalHash }));
}

function createJudge(context: Context): Judge {
  return async (question) => {
    const { requireModel } = await import("../../agent/providers/settings.ts");
    const { complete } = await import("../../agent/providers/complete.ts");
    return complete(requireModel(context), { ...question, timeoutMs: JUDGE_TIMEOUT_MS });
  };
}

/** Exits 1 if the proposal went stale, so that a script does not take that for an acceptance. */
export async function review(input: ReviewRequest & { judge: boolean }, context: Context): Promise<number> {
  const result = await reviewProposal(context, input, input.judge ? createJudge(context) : undefined);
  context.out.json(result);
  if (result.event.toStatus !== "stale") return 0;
  context.out.note(`Nothing was written, and the proposal is now stale: ${result.event.reason}`);
  return 1;
}

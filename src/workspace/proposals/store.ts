// A proposal's files and state.
import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import { redactFindings, scanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import { workspacePath } from "../../store/layout.ts";
import { corruptRecord, readRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { oneLine, splitLines } from "../../text/strings.ts";
import { ID } from "../ids.ts";
import type { ProposalStep } from "../schemas.ts";
import { type Proposal, proposalSchema } from "./records.ts";

const MAX_NOTE = 500;
export const MAX_TEXT = 20_000;
/** The most bytes that a text within the limit can take, with room for line ends. */
export const MAX_TEXT_BYTES = 4 * MAX_TEXT;

const FORMAT = { schema: proposalSchema, corrupt: "invalid_proposal" };

export type ProposalRef = Pick<Proposal, "workspaceId" | "id">;

function proposalsDir({ roots }: Host, workspaceId: string): string {
  return workspacePath(roots, workspaceId, "proposals");
}

export function proposalFile(host: Host, { workspaceId, id }: ProposalRef, suffix: string): string {
  return join(proposalsDir(host, workspaceId), `${id}.${suffix}`);
}

/** The files of one kind that reviews left, under whichever idempotency key. */
export function reviewFiles(host: Host, { workspaceId, id }: ProposalRef, suffix: string): string[] {
  const dir = proposalsDir(host, workspaceId);
  return host.system.list(dir).filter(({ name }) => name.startsWith(`${id}.`) && name.endsWith(`.${suffix}`))
    .map(({ name }) => join(dir, name));
}

export function proposalIds(host: Host, workspaceId: string): string[] {
  return host.system.list(proposalsDir(host, workspaceId))
    .map(({ name }) => name.endsWith(".json") ? name.slice(0, -5) : "").filter((id) => ID.test(id));
}

/** By id or unique prefix. */
export function openProposal(host: Host, workspaceId: string, given: string): Proposal {
  const id = matchId(given, proposalIds(host, workspaceId));
  const path = id && proposalFile(host, { workspaceId, id }, "json");
  const proposal = path && readRecord(host.system, path, FORMAT);
  if (!proposal) {
    const message = `${workspaceId} has no proposal ${oneLine(given, 80)}`;
    throw new Refusal("not_found", message, "See `keryx workspace list-proposals`.");
  }
  if (proposal.id === id && proposal.workspaceId === workspaceId) return proposal;
  throw corruptRecord(FORMAT, path, "its ids do not match its path");
}

export interface ProposalText {
  note: string;
  text: string;
}

function withoutFindings(text: string): string {
  return redactFindings(text, scanText(text));
}

function requireWithinLimits({ note, text }: ProposalText, state = ""): void {
  for (const [what, words, max] of [["note", note, MAX_NOTE], ["text", text, MAX_TEXT]] as const) {
    if (words.length <= max) continue;
    const message = `The ${what} has ${words.length} characters${state}; the limit is ${max}`;
    const hint = what === "note" ? "Put the rest in --text." : "Shorten it.";
    throw new Refusal("invalid_proposal", message, hint);
  }
}

/** The text as it would be accepted: secrets and injection-shaped text replaced by a marker. */
export function cleanProposalText({ note = "", text = "" }: Partial<ProposalText>): ProposalText {
  requireWithinLimits({ note, text });
  const clean = {
    note: withoutFindings(oneLine(note, Infinity)),
    text: withoutFindings(splitLines(text.trim()).join("\n")),
  };
  // A marker may be longer than what it replaces, and the stored text must pass when it is read again.
  requireWithinLimits(clean, " once it is redacted");
  return clean;
}

/** The note, else the text's first paragraph that is more than a heading. */
export function summarizeProposal({ note, text }: ProposalText): string {
  const prose = text.replace(/^#{1,6} .*/gm, "").trim();
  return note || oneLine(prose.split(/\n\s*\n/)[0] || text.replace(/^#+ /, ""), MAX_NOTE);
}

const TEXT_FILES = { note: "note.txt", text: "text.md" } as const;

/** A reviewer may edit both files by hand before confirming. */
export function readProposalText(host: Host, proposal: ProposalRef): ProposalText {
  const read = (suffix: string) => host.system.readText(proposalFile(host, proposal, suffix), MAX_TEXT_BYTES);
  return cleanProposalText({ note: read(TEXT_FILES.note)?.trim(), text: read(TEXT_FILES.text)?.trim() });
}

export function writeProposalText(host: Host, proposal: ProposalRef, words: ProposalText): void {
  for (const key of ["note", "text"] as const) {
    const path = proposalFile(host, proposal, TEXT_FILES[key]);
    if (words[key] === "") host.system.remove(path);
    else host.system.write(path, `${words[key]}\n`, PRIVATE);
  }
}

/** Covers the record (and so the evidence's hashes and the gate), the note and the text. */
export function hashProposal(proposal: Proposal, { note, text }: ProposalText): string {
  return sha256(JSON.stringify([proposal, note, text]));
}

export function alreadyDecided({ proposalId, toStatus }: ProposalStep): Refusal {
  return new Refusal(
    "conflict",
    `${proposalId} is already ${toStatus}`,
    "To decide again, make a new proposal.",
  );
}

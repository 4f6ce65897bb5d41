// The confirm token: single-use, short-lived and bound to the proposal's content.
import { hmacSha256, sameSecret, sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { readRecord, type RecordFormat, recordText } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { type ConfirmReceipt, confirmReceiptSchema, type StoredToken, tokenSchema } from "./records.ts";
import { proposalFile, type ProposalRef, reviewFiles } from "./store.ts";
import { fileEntryName, isInherited, readTrusted, recordTrusted, type Untrusted } from "../../store/trust.ts";

const LIFETIME_MS = 120_000;
const TOKEN_FILE = "confirm-token.json";
const RECEIPT_FILE = "confirm-receipt.json";

type Bound = Pick<StoredToken, "proposalId" | "proposalHash" | "securityAcknowledged" | "expiresAt">;

/** Only the latest content counts, so a pull cannot bring back a token that was spent. */
function writeOwn(host: Host, path: string, record: object): void {
  const text = recordText(record);
  recordTrusted(host, "workspaces", { [fileEntryName(host.roots, path)]: sha256(text) });
  host.system.write(path, text, PRIVATE);
}

function isOwn(host: Host, path: string): boolean {
  const recorded = readTrusted(host, "workspaces").get(fileEntryName(host.roots, path));
  return isInherited(host, path) || recorded === sha256(host.system.readBytes(path) ?? "");
}

function readOwn<T>(host: Host, path: string, format: RecordFormat<T>): T | undefined {
  const record = readRecord(host.system, path, format);
  return record && isOwn(host, path) ? record : undefined;
}

/** For a proposal that is still undecided: a token that could be spent, or the receipt of one that was. */
export function findUntrustedTokens(host: Host, proposal: ProposalRef): Untrusted[] {
  const path = proposalFile(host, proposal, TOKEN_FILE);
  const token = readRecord(host.system, path, { schema: tokenSchema });
  const isLive = token && !token.usedAt && host.now().getTime() < Date.parse(token.expiresAt);
  return [...isLive ? [path] : [], ...reviewFiles(host, proposal, RECEIPT_FILE)]
    .filter((path) => !isOwn(host, path))
    .map((path) => ({
      area: "workspaces",
      path,
      description: `Let ${proposal.id} of ${proposal.workspaceId} be accepted without your review`,
      entries: { [fileEntryName(host.roots, path)]: sha256(host.system.readBytes(path) ?? "") },
    }));
}

function tokenBinding(
  token: string,
  { proposalId, proposalHash, securityAcknowledged, expiresAt }: Bound,
): string {
  return hmacSha256(token, JSON.stringify([proposalId, proposalHash, securityAcknowledged, expiresAt]));
}

/** 24 random bytes in base64url. One that starts with a hyphen would be read as a flag. */
function randomToken(): string {
  const base64 = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(24))));
  return base64.startsWith("+") ? randomToken() : base64.replaceAll("+", "-").replaceAll("/", "_");
}

/** Replaces any earlier token of the proposal. Only `confirm.ts` may call this, behind the consent check. */
export function issueToken(
  host: Host,
  proposal: ProposalRef,
  grant: Pick<Bound, "proposalHash" | "securityAcknowledged">,
): { token: string; expiresAt: string } {
  const token = randomToken();
  const now = host.now();
  const expiresAt = new Date(now.getTime() + LIFETIME_MS).toISOString();
  const bound = { proposalId: proposal.id, ...grant, expiresAt };
  const stored: StoredToken = {
    schemaVersion: 1,
    hash: sha256(token),
    workspaceId: proposal.workspaceId,
    ...bound,
    mintedAt: now.toISOString(),
    binding: tokenBinding(token, bound),
  };
  writeOwn(host, proposalFile(host, proposal, TOKEN_FILE), stored);
  return { token, expiresAt };
}

export function confirmHint({ workspaceId, id }: ProposalRef, flags = ""): string {
  return `A person runs \`keryx workspace confirm-review ${workspaceId} ${id}${flags}\` in a terminal to get one.`;
}

/** The stored token, if `token` is it and still holds for this content. Spends nothing. */
export function checkToken(
  host: Host,
  proposal: ProposalRef,
  proposalHash: string,
  token: string | undefined,
): StoredToken {
  if (!token) throw new Refusal("token_required", "Accepting needs a confirm token", confirmHint(proposal));
  const invalid = (cause: string) =>
    new Refusal("token_invalid", `The token ${cause}`, confirmHint(proposal));
  const path = proposalFile(host, proposal, TOKEN_FILE);
  const stored = readOwn(host, path, { schema: tokenSchema, corrupt: "token_invalid" });
  if (
    !stored || stored.proposalId !== proposal.id || !sameSecret(stored.binding, tokenBinding(token, stored))
  ) {
    throw invalid("is not the one that was last issued for this proposal");
  }
  if (stored.usedAt) throw invalid("was already used");
  if (!(host.now().getTime() < Date.parse(stored.expiresAt))) throw invalid(`expired at ${stored.expiresAt}`);
  if (stored.proposalHash !== proposalHash) throw invalid("is for the proposal as it was before it changed");
  return stored;
}

/** The receipt comes first, so that a crash in between cannot cost the person's confirmation. */
export function spendToken(
  host: Host,
  proposal: ProposalRef,
  stored: StoredToken,
  idempotencyKey: string,
): ConfirmReceipt {
  const { proposalId, proposalHash, securityAcknowledged } = stored;
  const usedAt = host.now().toISOString();
  const receipt = {
    schemaVersion: 1,
    proposalId,
    proposalHash,
    securityAcknowledged,
    idempotencyKey,
    usedAt,
  } as const;
  const path = proposalFile(host, proposal, `${sha256(idempotencyKey)}.${RECEIPT_FILE}`);
  writeOwn(host, path, receipt);
  writeOwn(host, proposalFile(host, proposal, TOKEN_FILE), { ...stored, usedAt });
  return receipt;
}

/** For an undecided proposal: the receipt of an acceptance that was cut short. */
export function findConfirmReceipt(host: Host, proposal: ProposalRef): ConfirmReceipt | undefined {
  const path = reviewFiles(host, proposal, RECEIPT_FILE).find((path) => isOwn(host, path));
  const format = { schema: confirmReceiptSchema, corrupt: "token_invalid" };
  return path === undefined ? undefined : readRecord(host.system, path, format);
}

import * as z from "zod";
import { PROPOSAL_KINDS } from "../kinds.ts";

const evidenceSchema = z.looseObject({
  kind: z.string(),
  uri: z.string(),
  /** The file's sha256. */
  revision: z.string(),
  observedAt: z.string(),
});

const findingSchema = z.looseObject({ category: z.string(), rule: z.string(), evidenceRef: z.string() });
export type GateFinding = z.output<typeof findingSchema>;

export const securitySchema = z.looseObject({
  gate: z.enum(["pass", "needs-approval"]),
  findings: z.array(findingSchema).default([]),
});

/** Written once and never edited. Its state is in activity.jsonl, and its text in two files beside it. */
export const proposalSchema = z.looseObject({
  schemaVersion: z.literal("1.0"),
  recordType: z.literal("proposal-created"),
  id: z.string(),
  proposalRevision: z.string(),
  correlationId: z.string(),
  workspaceId: z.string(),
  kind: z.enum(PROPOSAL_KINDS),
  status: z.literal("proposed"),
  summary: z.string(),
  evidence: z.tuple([evidenceSchema], evidenceSchema),
  wrapUp: z.looseObject({ source: z.literal("session"), sourceRef: z.string(), id: z.string() }),
  sessionId: z.string().optional(),
  author: z.string(),
  // Read apart, by `securitySchema`: a proposal with a broken gate can still be listed and declined.
  security: z.unknown().optional(),
  createdAt: z.string(),
});
export type Proposal = z.output<typeof proposalSchema>;

export const tokenSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The token's sha256. The token itself is never stored. */
  hash: z.string(),
  workspaceId: z.string(),
  proposalId: z.string(),
  proposalHash: z.string(),
  securityAcknowledged: z.boolean(),
  mintedAt: z.string(),
  expiresAt: z.string(),
  /** Keyed by the token, so that nobody without it can change the fields above. */
  binding: z.string(),
  usedAt: z.string().optional(),
});
export type StoredToken = z.output<typeof tokenSchema>;

/** A spent token: the person's permission to write exactly this content, which outlives a crash. */
export const confirmReceiptSchema = z.looseObject({
  schemaVersion: z.literal(1),
  proposalId: z.string(),
  proposalHash: z.string(),
  securityAcknowledged: z.boolean(),
  idempotencyKey: z.string(),
  usedAt: z.string(),
});
export type ConfirmReceipt = z.output<typeof confirmReceiptSchema>;

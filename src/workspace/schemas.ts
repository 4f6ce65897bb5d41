// The stored records of a workspace and of the receipt ledger.
import * as z from "zod";
import { ID } from "./ids.ts";
import { MAX_TITLE, OUTCOMES, RESOURCE_KINDS, ROLES } from "./kinds.ts";

const resourceSchema = z.looseObject({
  kind: z.enum(RESOURCE_KINDS),
  uri: z.string(),
  revision: z.string().optional(),
  /** The item id. It never changes, and is not given out again. */
  id: z.string().regex(ID).optional(),
  /** What the file was when it was registered. */
  digest: z.string().optional(),
  summary: z.string().optional(),
  mandatory: z.boolean().optional(),
});

const memberSchema = z.looseObject({ subject: z.string(), role: z.enum(ROLES) });

export const manifestSchema = z.looseObject({
  schemaVersion: z.literal("1.0"),
  id: z.string().regex(ID),
  title: z.string().min(1).max(MAX_TITLE),
  status: z.enum(["active", "archived"]),
  members: z.array(memberSchema).refine(
    (members) => members.filter(({ role }) => role === "owner").length === 1,
    "exactly one member must be the owner",
  ),
  resources: z.array(resourceSchema),
  /** The next number for each prefix of item ids. */
  nextIds: z.record(z.string(), z.number().int().min(0)).optional(),
  createdAt: z.string(),
  updatedAt: z.string(),
});
export type StoredManifest = z.output<typeof manifestSchema>;

/** A step in a proposal's life. Steps are numbered and hash-chained for each proposal. */
const stepSchema = z.looseObject({
  recordType: z.string(),
  proposalId: z.string(),
  idempotencyKey: z.string().optional(),
  toStatus: z.enum(OUTCOMES).optional(),
  reason: z.string().optional(),
  acceptance: z.looseObject({
    targetWrite: z.looseObject({ targetRef: z.string(), digest: z.string().optional() }),
  }).optional(),
});
export type ProposalStep = z.output<typeof stepSchema>;

export const activitySchema = z.looseObject({
  schemaVersion: z.literal("1.0"),
  id: z.string(),
  kind: z.string(),
  workspaceId: z.string(),
  actorSubject: z.string(),
  occurredAt: z.string(),
  reference: z.looseObject({ kind: z.string(), uri: z.string() }).optional(),
  proposal: stepSchema.optional(),
});
export type Activity = z.output<typeof activitySchema>;

export const receiptSchema = z.looseObject({
  schemaVersion: z.literal("1.0"),
  id: z.string(),
  workspaceId: z.string(),
  actor: z.string(),
  action: z.enum(["overview", "fwk", "resource"]),
  decision: z.enum(["allowed", "denied", "budget-exhausted", "stale"]),
  recordedAt: z.string(),
  cost: z.object({ tokens: z.number(), toolCalls: z.number(), elapsedMs: z.number() }),
  contextAssembly: z.object({
    traceRef: z.string(),
    configurationRevision: z.string(),
    selected: z.array(z.string()),
    omittedOptional: z.array(z.string()),
  }),
  policy: z.object({ ref: z.string(), revision: z.string() }),
  resourceRef: z.string().optional(),
  integrity: z.object({ previousRecordHash: z.string(), recordHash: z.string() }),
});

export type Receipt = z.output<z.ZodObject<typeof receiptSchema.shape>>;

export const checkpointSchema = z.looseObject({
  schemaVersion: z.literal("1.0"),
  ledgerBytes: z.number(),
  device: z.string(),
  inode: z.string(),
  modifiedNs: z.string(),
  changedNs: z.string(),
  recordCount: z.number(),
  headHash: z.string(),
  tailOffset: z.number(),
  /** When the checkpoint was found missing and made anew. A tail cut before that cannot be seen. */
  rebuiltAt: z.string().optional(),
  integrity: z.object({ checkpointHash: z.string() }),
});
export type Checkpoint = z.output<z.ZodObject<typeof checkpointSchema.shape>>;

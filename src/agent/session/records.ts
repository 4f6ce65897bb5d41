import * as z from "zod";

const schemaVersion = z.literal(1).default(1);

/** `working` means that a turn was under way at the last write: the session is running, or was killed. */
const SESSION_STATUSES = ["working", "completed", "interrupted", "blocked"] as const;

export const summarySchema = z.looseObject({
  schemaVersion,
  id: z.string(),
  projectPath: z.string(),
  title: z.string(),
  source: z.enum(["keryx", "claude-code"]).default("keryx"),
  status: z.enum(SESSION_STATUSES).default("completed"),
  createdAt: z.string(),
  updatedAt: z.string(),
  archiveMessageCount: z.number(),
  compactCount: z.number().default(0),
  provider: z.string().optional(),
  model: z.string().optional(),
  parentSessionId: z.string().optional(),
  runMode: z.enum(["interactive", "unattended"]).optional(),
});
export type SessionSummary = z.output<typeof summarySchema>;

const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.unknown() });

export const messageSchema = z.looseObject({
  role: z.enum(["user", "assistant", "tool"]),
  content: z.string(),
  ts: z.string().optional(),
  kind: z.string().optional(),
  toolCalls: z.array(toolCallSchema).optional(),
  toolCallId: z.string().optional(),
  isError: z.boolean().optional(),
});

/** Further fields are stored and come back. A `kind` marks text that keryx wrote, such as a summary. */
export type SessionMessage = z.output<z.ZodObject<typeof messageSchema.shape>>;

/** The window as the last compaction left it, and how many archived messages it stands for. */
export const contextSchema = z.looseObject({
  schemaVersion,
  replaces: z.number(),
  messages: z.array(messageSchema),
});

export const MAX_SEED_CHARS = 4000;

const seedSchema = z.looseObject({
  id: z.string(),
  text: z.string(),
  ts: z.string(),
  kind: z.string().optional(),
});
export type Seed = z.output<typeof seedSchema>;

/** Finished work that is still to be proposed. Without seeds, `text` holds the agent's closing words. */
const workSchema = z.looseObject({
  workspaceId: z.string().optional(),
  request: z.string(),
  text: z.string(),
  seeds: z.array(seedSchema),
});
export type Work = z.output<typeof workSchema>;

/** The agent's working notes: its workspace, the files it changed and what may be worth proposing. */
export const slateSchema = z.looseObject({
  schemaVersion,
  workspaceId: z.string().optional(),
  anchors: z.looseObject({ root: z.string(), touched: z.array(z.string()) }),
  course: z.looseObject({ flowRef: z.string().optional(), goal: z.string().optional() }),
  seeds: z.array(seedSchema),
  pending: z.array(workSchema).optional(),
});
export type Slate = z.output<typeof slateSchema>;

export const terminalStateSchema = z.looseObject({
  schemaVersion,
  status: z.literal("blocked"),
  reason: z.enum(["ask_user_unanswerable", "budget_exhausted", "other"]),
  detail: z.string().optional(),
  courseSnapshot: slateSchema.shape.course,
  anchorsSnapshot: slateSchema.shape.anchors,
  occurredAt: z.string(),
});

export const unboundSchema = z.looseObject({
  schemaVersion,
  recordType: z.literal("unbound-candidate"),
  generatedAt: z.string(),
  groups: z.array(z.object({ kind: z.string(), seeds: z.array(z.object({ text: z.string() })) })),
});

export const wrapUpSchema = z.looseObject({
  schemaVersion,
  recordType: z.literal("wrap-up-outcome"),
  trigger: z.string(),
  generatedAt: z.string(),
  /** A group has the id of its proposal, or the error that prevented one. */
  groups: z.array(
    z.object({ kind: z.string(), proposalId: z.string().optional(), error: z.string().optional() }),
  ),
});

/** What a session did, in bounded and redacted form. For an imported session nothing else is kept. */
export const evidenceSchema = z.looseObject({
  schemaVersion,
  requests: z.array(z.string()),
  files: z.array(z.string()),
  commands: z.array(z.object({ command: z.string(), failed: z.boolean() })),
  outcome: z.string(),
  /** What the scanner found anywhere in the session, also in the parts that are not kept. */
  findings: z.array(
    z.object({ category: z.string(), rule: z.string(), where: z.string(), excerpt: z.string() }),
  ),
});
export type SessionEvidence = z.output<typeof evidenceSchema>;

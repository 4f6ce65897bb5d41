import * as z from "zod";

const digest = z.string().regex(/^[0-9a-f]{64}$/);
const identifier = z.string().regex(/^[A-Za-z0-9._:-]{1,128}$/);
const preview = z.string().max(200);

/** What was read from a whole command and its output, before both were thrown away. */
export const factsSchema = z.looseObject({
  /** Absent in facts that release 1.0.0 read. An import of the same call replaces those. */
  version: z.literal(2).optional(),
  /** The programs that the command line ran, without pipes' filters, redirections and free text. */
  commands: z.array(z.string()).optional(),
  /** The name and flags of each filter in a pipe. */
  filters: z.array(z.string()).optional(),
  /** The folder in which the command line began, if below the project's top. */
  folder: z.string().optional(),
  /** Absent when a pipe hid the exit code and the output did not tell. */
  outcome: z.enum(["passed", "failed"]).optional(),
  /** The files that an edit changed. */
  files: z.array(z.string()).optional(),
  /** A command that writes text to a file, or runs inline code that may. */
  mayEdit: z.literal(true).optional(),
  /** The lint rules that an edit silenced with a comment. */
  silenced: z.array(z.string()).optional(),
  test: z.looseObject({
    runner: z.string(),
    passed: z.boolean(),
    /** The name of the first test that failed. */
    failing: z.string().optional(),
    /** How many tests ran, where the runner said so. */
    count: z.number().int().min(0).optional(),
  }).optional(),
  diagnostics: z.array(z.looseObject({
    tool: z.string(),
    language: z.string(),
    rule: z.string(),
    message: z.string(),
    help: z.string().optional(),
    /** On a rule's first entry: the files that it was reported in, as the tool named them. */
    files: z.array(z.string()).optional(),
  })).optional(),
  error: z.looseObject({
    /** The signature: the line that says why the call failed. */
    message: preview,
    /** The index of the command that failed, in `commands` followed by `filters`. */
    command: z.number().int().min(0).optional(),
    /** The word of that command which the error names. */
    names: z.string().optional(),
    /** The error is a fault in the code: a failed test, or a compiler's or linter's finding. */
    inSource: z.literal(true).optional(),
    /** The message tells only that the call failed, and not why. */
    silent: z.literal(true).optional(),
    /** The client or a hook refused the call before it ran. */
    blocked: z.literal(true).optional(),
    /** One of the client's everyday refusals. */
    routine: z.literal(true).optional(),
    /** The text that a failed edit looked for was indented with tabs. */
    tabs: z.literal(true).optional(),
    /** Only in facts without a version. */
    class: z.enum(["usage", "missing-program", "missing-path", "nothing-selected", "environment", "other"])
      .optional(),
  }).optional(),
});

export const observationSchema = z.looseObject({
  schemaVersion: z.literal(1),
  event: z.enum([
    "tool-start",
    "tool-complete",
    "tool-failed",
    "user-prompt",
    "session-start",
    "turn-stop",
    "session-end",
  ]),
  tool: z.string().regex(/^[A-Za-z0-9_.:-]{1,128}$/).nullable(),
  inputDigest: digest,
  inputPreview: preview,
  outputPreview: preview.nullable(),
  /** On a call whose texts keep only harmless values. `keryx update` masks any other. */
  masked: z.literal(true).optional(),
  sessionId: identifier,
  toolUseId: identifier.nullable(),
  eventId: identifier.optional(),
  /** On the start of a session of keryx's own shell, which always gives its agent the accepted lessons. */
  hasLessons: z.literal(true).optional(),
  cwdHash: digest,
  project: z.looseObject({ identity: digest, identityKind: z.enum(["remote-hash", "path-hash"]) }),
  observedAt: z.iso.datetime(),
  edit: z.looseObject({ pathDigest: digest, removedDigest: digest.nullable(), addedDigest: digest })
    .optional(),
  facts: factsSchema.optional(),
});

export const dropSchema = z.looseObject({
  schemaVersion: z.literal(1),
  at: z.iso.datetime(),
  reason: z.string(),
});

/** What the last whole extract read and found, for `learn status` and the line at session start. */
export const extractMarkSchema = z.looseObject({
  schemaVersion: z.literal(1),
  at: z.iso.datetime(),
  lines: z.record(z.string(), z.number()),
  /** The same in bytes. Absent, like `setAside`, in what release 1.0.0 wrote. */
  sizes: z.record(z.string(), z.number()).optional(),
  /** The ids of the lessons that are neither accepted nor waiting, weak candidates among them. */
  setAside: z.array(z.string()).optional(),
});

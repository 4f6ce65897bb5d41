import * as z from "zod";

export const promptChoiceSchema = z.looseObject({
  schemaVersion: z.literal(1),
  project: z.string(),
  enabledAt: z.iso.datetime(),
});

/** What is stored of a clause between runs: digests, never its text. */
const traceSchema = z.object({
  sessionId: z.string(),
  at: z.iso.datetime(),
  /** Keyed digests of the prompt. A copy of it, as in a forked session, has one of them too. */
  origins: z.array(z.string()).min(1),
  /** Keyed digests of its pairs of words, sorted. */
  marks: z.array(z.string()).min(1),
  /** The mark that names the instruction by itself, if one does. */
  head: z.string().optional(),
  weight: z.number().min(0).max(1),
});

export const promptTracesSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The size of each transcript when it was read, by a keyed digest of its path. */
  sizes: z.record(z.string(), z.number()),
  traces: z.array(traceSchema),
});

export type Trace = z.infer<typeof traceSchema>;
export type PromptTraces = z.infer<typeof promptTracesSchema>;

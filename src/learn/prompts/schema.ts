import * as z from "zod";

export const promptChoiceSchema = z.looseObject({
  schemaVersion: z.literal(1),
  project: z.string(),
  enabledAt: z.iso.datetime(),
});

export const promptTracesSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The size of each transcript when it was read, by a keyed digest of its path. */
  sizes: z.record(z.string(), z.number()),
  traces: z.array(z.object({
    sessionId: z.string(),
    at: z.iso.datetime(),
    origins: z.array(z.string()).min(1),
    marks: z.array(z.string()).min(1),
    head: z.string().optional(),
    weight: z.number().min(0).max(1),
  })),
});

export type PromptTraces = z.infer<typeof promptTracesSchema>;

import * as z from "zod";
import { schemaVersion } from "../runs/records.ts";

const KEPT_REVISIONS = 20;

const revisionSchema = z.looseObject({
  by: z.string(),
  at: z.number(),
  action: z.string().optional(),
  session_key: z.string().optional(),
  run_id: z.string().optional(),
  engine_session_id: z.string().nullable().optional(),
  model: z.string().nullable().optional(),
  origin: z.string().optional(),
});
export type Revision = z.infer<typeof revisionSchema>;

export const originSchema = z.looseObject({
  schemaVersion,
  written_by: z.string().default("operator"),
  reviewed: z.boolean().default(false),
  written_at: z.number().nullable().default(null),
  revisions: z.array(revisionSchema).default([]),
});
export type Origin = z.infer<typeof originSchema>;

/** A skill with no origin.json was put there by a person. */
export const BY_HAND: Origin = {
  schemaVersion: 1,
  written_by: "operator",
  reviewed: true,
  written_at: null,
  revisions: [],
};

/** Adds a revision, and copies its details to the top level in place of the previous revision's. */
export function withRevision(origin: Origin, revision: Revision, reviewed: boolean): Origin {
  const { by, at, ...details } = revision;
  const rest = Object.entries(origin).filter(([key]) => !(key in revisionSchema.shape));
  return {
    ...Object.fromEntries(rest),
    schemaVersion: 1,
    written_by: by,
    reviewed,
    written_at: at,
    ...details,
    revisions: [...origin.revisions, revision].slice(-KEPT_REVISIONS),
  };
}

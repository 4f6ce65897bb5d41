// Apart from the log's reader, which the SessionStart hook loads without zod.
import * as z from "zod";
import { timestamp } from "../../knowledge/lesson.ts";
import { SCOPES } from "../../store/roots.ts";

export const decisionSchema = z.looseObject({
  schemaVersion: z.literal(1),
  action: z.enum([
    "accept",
    "reject",
    "retire",
    "refresh",
    "promote",
    "share",
    "publish",
    "graduate-apply",
    "restore",
    "pin",
    "unpin",
    "keep",
    "undo",
  ]),
  id: z.string(),
  scope: z.enum(SCOPES),
  actor: z.string(),
  tty: z.boolean(),
  at: timestamp,
  /** Of the text that the person saw: for `publish`, of the line in the block. */
  digest: z.string().optional(),
  /** Absent in what release 1.0.0 wrote. */
  recorded: z.boolean().optional(),
});

export type Decision = z.infer<typeof decisionSchema>;

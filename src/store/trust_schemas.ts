// Apart from their readers, which the hooks load without zod.
import * as z from "zod";

export const trustRecordSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The project's `.metaproject/`, by which `keryx inbox --all-projects` finds it. */
  path: z.string(),
  folders: z.array(z.string()),
  registered: z.array(z.string()),
});

export const trustEntrySchema = z.looseObject({
  schemaVersion: z.literal(1),
  name: z.string(),
  value: z.string().nullable(),
});

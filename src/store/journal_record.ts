import * as z from "zod";
import type { RecordFormat } from "./records.ts";

/** A journal may have come with a cloned repository, so its paths can name nothing outside its store. */
const storeRelative = z.string().refine(
  (path) => !path.includes("\0") && path.split(/[\\/]/).every((segment) => !/^\.{0,2}$/.test(segment)),
  "must be a path inside the store",
);
const digest = z.string().regex(/^[0-9a-f]{64}$/).nullable();

export const journalSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** The change as a person would name it. */
  what: z.string(),
  /** Each file's SHA-256 before and after; null where there is no file. */
  steps: z.array(z.looseObject({ path: storeRelative, before: digest, after: digest })),
  /** The folders that the change creates, parents first. */
  folders: z.array(storeRelative),
});

export type Journal = z.infer<typeof journalSchema>;

export const JOURNAL_FORMAT: RecordFormat<Journal> = { schema: journalSchema, corrupt: "corrupt-journal" };

/** In the journal's folder, beside the old files, which are named by their step's number. */
export const JOURNAL_FILE = "journal.json";

// What `learn extract` has learned from the transcripts of the sessions that the hook observed.
import * as z from "zod";
import type { Store } from "../../store/host.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { transcriptMarkPath } from "../../store/layout.ts";

export const transcriptMarkSchema = z.looseObject({
  schemaVersion: z.literal(1),
  /** By a keyed digest of its path: the size of each transcript when it was last read. */
  sizes: z.record(z.string(), z.number()),
  /** By `callKey`: for a result that the hook stored after a later one, a time that puts it back in order. */
  late: z.record(z.string(), z.iso.datetime()),
});

export type TranscriptMark = z.infer<typeof transcriptMarkSchema>;

export function callKey({ sessionId, toolUseId }: { sessionId: string; toolUseId?: string | null }): string {
  return `${sessionId} ${toolUseId}`;
}

/** A damaged one counts as empty, since the transcripts give it again. */
export function readTranscriptMark({ system, roots }: Store): TranscriptMark {
  const stored = tryParseJson(system.readText(transcriptMarkPath(roots)));
  return transcriptMarkSchema.safeParse(stored).data ?? { schemaVersion: 1, sizes: {}, late: {} };
}

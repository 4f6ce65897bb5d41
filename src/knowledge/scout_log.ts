// `governance/scout.json`: the proof that a skill's author looked for an existing one first.
import * as z from "zod";
import { readConfig } from "../store/config.ts";
import { writeRecord } from "../store/records.ts";
import type { System } from "../store/system.ts";
import { MAX_WHOLE_FILE_BYTES } from "../text/limits.ts";

export const scoutLogSchema = z.array(z.looseObject({
  schemaVersion: z.number().optional(),
  query: z.string(),
  decision: z.enum(["use", "fork", "create"]),
  topMatch: z.unknown(),
  recordedAt: z.string(),
  skillName: z.string().optional(),
  origin: z.looseObject({ kind: z.string(), sourceRef: z.string().optional() }).optional(),
}));

export type ScoutRecord = z.infer<typeof scoutLogSchema>[number];

/** Appends to the log in the folder `governance`, which it needs write access to, and returns the log's path. */
export async function appendScoutRecord(
  system: System,
  governance: string,
  record: ScoutRecord,
): Promise<string> {
  const path = `${governance}/scout.json`;
  system.mkdir(governance);
  // The folder itself is locked, so that no lock file is left among the skill's files. Windows cannot do that.
  using folder = Deno.build.os === "windows" ? undefined : system.open(governance, { read: true });
  await folder?.lock(true);
  const earlier = readConfig(system, path, {
    schema: scoutLogSchema,
    corrupt: "corrupt-scout-log",
    maxBytes: MAX_WHOLE_FILE_BYTES,
  }) ?? [];
  writeRecord(system, path, [...earlier, { schemaVersion: 1, ...record }]);
  return path;
}

// The files in `outbox/`. Each destination has its own copy of a report, so neither waits for the other.
import { basename } from "pathe";
import * as z from "zod";
import { readRecord, writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import type { ProbeContext } from "../context.ts";
import { schemaVersion } from "../runs/records.ts";

export const storedReportSchema = z.looseObject({
  schemaVersion,
  id: z.string().regex(/^[\w-]+$/),
  session_key: z.string(),
  title: z.string(),
  created_at: z.number(),
  /** The receiver asked to be sent nothing before this time. */
  not_before: z.number().optional(),
  payload: z.unknown(),
});

/** `name` is the path below `outbox/`, without `.json`. */
export type StoredReport = z.infer<typeof storedReportSchema> & { name: string };

export function reportPath({ path }: ProbeContext, name: string): string {
  return path("outbox", `${name}.json`);
}

export function isOwnReport({ trust }: ProbeContext, { name, payload }: StoredReport): boolean {
  return trust.owns("report", name, payload ?? null);
}

export function readReport(probe: ProbeContext, name: string): StoredReport | undefined {
  const stored = readRecord(probe.system, reportPath(probe, name), { schema: storedReportSchema });
  return stored && { ...stored, name };
}

export function writeReport(probe: ProbeContext, { name, ...record }: StoredReport): void {
  writeRecord(probe.system, reportPath(probe, name), record, PRIVATE);
}

/** Oldest first. */
export function readReports(probe: ProbeContext, prefix: string): StoredReport[] {
  const files = probe.system.list(probe.path("outbox", prefix)).filter(({ name }) => name.endsWith(".json"));
  return files.flatMap(({ name }) =>
    probe.tryOrLog(() => readReport(probe, prefix + basename(name, ".json"))) ?? []
  )
    .sort((a, b) => a.created_at - b.created_at);
}

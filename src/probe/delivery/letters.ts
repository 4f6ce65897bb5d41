// The files in `outbox/`. Each destination has its own copy of a report, so neither waits for the other.
import { basename } from "pathe";
import * as z from "zod";
import { readRecord } from "../../store/records.ts";
import type { ProbeContext } from "../context.ts";
import { schemaVersion } from "../runs/records.ts";

export const letterSchema = z.looseObject({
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
export type Letter = z.infer<typeof letterSchema> & { name: string };

export function letterPath({ path }: ProbeContext, name: string): string {
  return path("outbox", `${name}.json`);
}

export function isOwnLetter({ trust }: ProbeContext, { name, payload }: Letter): boolean {
  return trust.owns("report", name, payload ?? null);
}

export function readLetter(probe: ProbeContext, name: string): Letter | undefined {
  const letter = readRecord(probe.system, letterPath(probe, name), { schema: letterSchema });
  return letter && { ...letter, name };
}

/** Oldest first. */
export function readLetters(probe: ProbeContext, prefix: string): Letter[] {
  const files = probe.system.list(probe.path("outbox", prefix)).filter(({ name }) => name.endsWith(".json"));
  return files.flatMap(({ name }) =>
    probe.tryOrLog(() => readLetter(probe, prefix + basename(name, ".json"))) ?? []
  )
    .sort((a, b) => a.created_at - b.created_at);
}

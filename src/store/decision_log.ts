// The append-only log of what people decided about lessons or memory entries. No zod: a hook reads it.
import { asObject } from "../text/strings.ts";
import type { Host } from "./host.ts";
import { appendJsonLines, readJsonLines } from "./jsonl.ts";
import type { Scope } from "./roots.ts";
import type { System, WriteOptions } from "./system.ts";

export interface LoggedDecision {
  action: string;
  id: string;
  at: string;
  /** Of the text that the person saw. Decisions from the public implementation have none. */
  digest: string | undefined;
}

/** Callers have passed the consent check, which is why `tty` is always true. */
export function appendDecision(
  { system, actor, now }: Host,
  path: string,
  { action, id, scope, digest, at = now().toISOString() }: Omit<LoggedDecision, "at"> & {
    scope: Scope;
    at?: string;
  },
  options?: WriteOptions,
): void {
  const line = { schemaVersion: 1, action, id, scope, actor, tty: true, at, digest, recorded: true };
  appendJsonLines(system, path, [line], options);
}

/** Oldest first. A torn or malformed line is skipped. */
export function readDecisions(system: System, path: string): LoggedDecision[] {
  return readJsonLines(system, path, (line) => {
    const { action, id, at, digest } = asObject(line);
    if (typeof action !== "string" || typeof id !== "string") return undefined;
    return { action, id, at: String(at), digest: typeof digest === "string" ? digest : undefined };
  }).values;
}

// The log of what people decided. No zod: the SessionStart hook loads this.
import { lessonDecisionsPath } from "../../store/layout.ts";
import { LESSON_ID } from "../../knowledge/lesson_text.ts";
import type { Host } from "../../store/host.ts";
import { appendJsonLines, readJsonLines } from "../../store/jsonl.ts";
import type { Scope } from "../../store/roots.ts";
import { isObject } from "../../text/strings.ts";
import type { Decision } from "./decision_schema.ts";

export type Store = Pick<Host, "system" | "roots">;

export interface Acceptance {
  at: string;
  /** Of the text that the person saw. Decisions from the public implementation have none. */
  digest: string | undefined;
}

/** By lesson id, each accept that no later reject or retire has undone. A torn line is skipped. */
export function standingAcceptances({ system, roots }: Store, scope: Scope): Map<string, Acceptance> {
  const standing = new Map<string, Acceptance>();
  const log = readJsonLines(
    system,
    lessonDecisionsPath(roots, scope),
    (line) => isObject(line) ? line : undefined,
  );
  for (const { action, id, at, digest } of log.values) {
    if (typeof id !== "string" || !LESSON_ID.test(id)) continue;
    if (action === "reject" || action === "retire") standing.delete(id);
    if (action !== "accept") continue;
    standing.set(id, { at: String(at), digest: typeof digest === "string" ? digest : undefined });
  }
  return standing;
}

/** Callers have passed the consent check, which is why `tty` is always true. */
export function logDecision(
  host: Host,
  action: Decision["action"],
  { id, scope }: { id: string; scope: Scope },
  digest: string,
): void {
  const at = host.now().toISOString();
  const decision: Decision = {
    schemaVersion: 1,
    action,
    id,
    scope,
    actor: host.actor,
    tty: true,
    at,
    digest,
  };
  appendJsonLines(host.system, lessonDecisionsPath(host.roots, scope), [decision]);
}

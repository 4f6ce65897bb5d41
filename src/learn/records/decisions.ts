// The log of what people decided. No zod: the SessionStart hook loads this.
import { LESSON_ID } from "../../knowledge/lesson_text.ts";
import { appendDecision, type LoggedDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { lessonDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import type { Decision } from "./decision_schema.ts";

export type Acceptance = Pick<LoggedDecision, "at" | "digest">;

/** By lesson id, each accept that no later reject or retire has undone. */
export function standingAcceptances({ system, roots }: Store, scope: Scope): Map<string, Acceptance> {
  const standing = new Map<string, Acceptance>();
  for (const { action, id, at, digest } of readDecisions(system, lessonDecisionsPath(roots, scope))) {
    if (action === "reject" || action === "retire") standing.delete(id);
    else if (action === "accept" && LESSON_ID.test(id)) standing.set(id, { at, digest });
  }
  return standing;
}

export function logDecision(
  host: Host,
  action: Decision["action"],
  { id, scope }: { id: string; scope: Scope },
  digest: string,
): void {
  appendDecision(host, lessonDecisionsPath(host.roots, scope), { action, id, scope, digest });
}

// The log of what people decided. No zod: the SessionStart hook loads this.
import { LESSON_ID } from "../../knowledge/lesson_text.ts";
import { appendDecision, type LoggedDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { lessonDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { isInherited, readTrusted, recordTrusted } from "../../store/trust.ts";
import type { Decision } from "./decision_schema.ts";

const WITHDRAWALS = ["reject", "retire", "undo"];

export type Acceptance = Pick<LoggedDecision, "at" | "digest">;

/** By lesson id, each accept in the log that no later decision has withdrawn. Anyone may have shipped a project's. */
export function loggedAcceptances({ system, roots }: Store, scope: Scope): Map<string, Acceptance> {
  const standing = new Map<string, Acceptance>();
  for (const { action, id, at, digest } of readDecisions(system, lessonDecisionsPath(roots, scope))) {
    if (WITHDRAWALS.includes(action)) standing.delete(id);
    else if (action === "accept" && LESSON_ID.test(id)) standing.set(id, { at, digest });
  }
  return standing;
}

/** The value of a lesson's entry in the user's store. */
export function acceptanceEntry({ digest, at }: Acceptance): string {
  return `${digest} ${at}`;
}

/** What is the user's in a store of release 1.0.0 that no command has registered yet. */
export function inheritedAcceptances(store: Store): Map<string, Acceptance> {
  const { roots } = store;
  if (!roots.trust?.unregistered.data) return new Map();
  const path = lessonDecisionsPath(roots, "project");
  if (isInherited(store, path)) return loggedAcceptances(store, "project");
  const indexed = new Set(store.system.locate(path) === path ? roots.trust.indexedLessons : []);
  return new Map([...loggedAcceptances(store, "project")].filter(([id]) => indexed.has(id)));
}

/** By lesson id, what this user has accepted and not withdrawn. */
export function standingAcceptances(store: Store, scope: Scope): Map<string, Acceptance> {
  if (scope === "user") return loggedAcceptances(store, scope);
  if (!store.roots.initialised) return new Map();
  const standing = inheritedAcceptances(store);
  for (const [id, entry] of readTrusted(store, "lessons")) {
    standing.set(id, { digest: entry.slice(0, entry.indexOf(" ")), at: entry.slice(entry.indexOf(" ") + 1) });
  }
  return standing;
}

export function logDecision(
  host: Host,
  action: Decision["action"],
  { id, scope }: { id: string; scope: Scope },
  digest: string,
): void {
  const at = host.now().toISOString();
  appendDecision(host, lessonDecisionsPath(host.roots, scope), { action, id, scope, digest, at });
  if (scope === "user") return;
  if (action === "accept") recordTrusted(host, "lessons", { [id]: acceptanceEntry({ digest, at }) });
  else if (WITHDRAWALS.includes(action)) recordTrusted(host, "lessons", { [id]: null });
}

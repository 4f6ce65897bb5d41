// The log of what people decided. No zod: the SessionStart hook loads this.
import { LESSON_ID } from "../../knowledge/lesson_text.ts";
import { appendDecision, type LoggedDecision, readDecisions } from "../../store/decision_log.ts";
import type { Host, Store } from "../../store/host.ts";
import { lessonDecisionsPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { isInherited, readTrusted, recordTrusted } from "../../store/trust.ts";
import type { Decision } from "./decision_schema.ts";

export type Acceptance = Pick<LoggedDecision, "at" | "digest"> & { pinned?: boolean };

/** Begins the name of a pin's entry in the user's store. No id has a colon. */
const PIN = "pin:";

const WITHDRAWALS = ["reject", "retire", "restore", "undo"];

/**
 * By lesson id, each accept in the log that no later decision has withdrawn. Anyone may have shipped a project's
 * log, so its pins are left out.
 */
export function loggedAcceptances({ system, roots }: Store, scope: Scope): Map<string, Acceptance> {
  const standing = new Map<string, Acceptance>();
  for (const { action, id, at, digest } of readDecisions(system, lessonDecisionsPath(roots, scope))) {
    if (WITHDRAWALS.includes(action)) standing.delete(id);
    else if (action === "accept" && LESSON_ID.test(id)) {
      standing.set(id, { at, digest, pinned: standing.get(id)?.pinned });
    } else if ((action === "pin" || action === "unpin") && scope === "user" && standing.has(id)) {
      standing.get(id)!.pinned = action === "pin";
    }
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
    if (id.startsWith(PIN)) {
      // A pin is recorded after its acceptance, and removed with it.
      const acceptance = standing.get(id.slice(PIN.length));
      if (acceptance) acceptance.pinned = true;
      continue;
    }
    standing.set(id, { digest: entry.slice(0, entry.indexOf(" ")), at: entry.slice(entry.indexOf(" ") + 1) });
  }
  return standing;
}

export function isPinned(store: Store, { id, scope }: { id: string; scope: Scope }): boolean {
  return standingAcceptances(store, scope).get(id)?.pinned ?? false;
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
  else if (WITHDRAWALS.includes(action)) recordTrusted(host, "lessons", { [PIN + id]: null, [id]: null });
  else if (action === "pin" || action === "unpin") {
    recordTrusted(host, "lessons", { [PIN + id]: action === "pin" ? at : null });
  }
}

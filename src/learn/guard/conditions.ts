// The conditions of the accepted lessons, and an index of them that spares the hook a file for each lesson.
// The index only says which records to read: what acts is checked against the decision's digest. No zod.
import type { Condition, Mode } from "../../knowledge/condition.ts";
import type { Store } from "../../store/host.ts";
import { acceptancesPath, guardIndexPath } from "../../store/layout.ts";
import { attempt } from "../../store/peek.ts";
import { type Scope, SCOPES } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { isObject } from "../../text/strings.ts";
import { acceptedLessons } from "../delivery/accepted.ts";

export interface LessonCondition {
  id: string;
  scope: Scope;
  condition: Condition;
  mode: Mode;
}

export type IndexedCondition = Pick<LessonCondition, "id" | "condition">;

/** Of every lesson that is accepted as it now reads, best first. Needs `contextGrant`. */
export function acceptedConditions(store: Store, scopes: readonly Scope[] = SCOPES): LessonCondition[] {
  return acceptedLessons(store, scopes).flatMap(({ id, scope, condition, mode = "remind" }) =>
    condition ? { id, scope, condition, mode } : []
  );
}

/** The log only grows, so its size tells whether anything was decided since. */
function decidedBytes({ system, roots }: Store, scope: Scope): number {
  return system.stat(acceptancesPath(roots, scope))?.size ?? 0;
}

function listConditions(store: Store, scope: Scope): IndexedCondition[] {
  return acceptedConditions(store, [scope]).map(({ id, condition }) => ({ id, condition }));
}

/** Call it under the scope's lock, after a decision. */
export function renewGuardIndex(store: Store, scope: Scope): void {
  const { system, roots } = store;
  const decided = decidedBytes(store, scope);
  if (decided === 0) return;
  const text = JSON.stringify({ schemaVersion: 1, decided, lessons: listConditions(store, scope) });
  const path = guardIndexPath(roots, scope);
  if (text !== system.readText(path)) system.write(path, text, PRIVATE);
}

/** From the index. If that is missing, damaged or older than a decision, from the records. */
export function indexedConditions(store: Store, scope: Scope): IndexedCondition[] {
  const decided = scope === "user" || store.roots.initialised ? decidedBytes(store, scope) : 0;
  if (decided === 0) return [];
  const text = store.system.readText(guardIndexPath(store.roots, scope)) ?? "";
  // It lies in the user's own store, and checking its depth would cost more than parsing it.
  const index: unknown = attempt(() => JSON.parse(text));
  const isCurrent = isObject(index) && index.schemaVersion === 1 && index.decided === decided;
  return isCurrent && Array.isArray(index.lessons) ? index.lessons : listConditions(store, scope);
}

// A note of the project's lessons that rank far below what fits, so that the hook need not read them.
// It can only leave a lesson out: what is delivered is still checked against the log. No zod.
import type { Store } from "../../store/host.ts";
import { overflowPath } from "../../store/layout.ts";
import { readUnverifiedLessons, verifyLessons } from "./accepted.ts";
import { DELIVERY_BUDGET, renderDelivery } from "./text.ts";
import { PRIVATE } from "../../store/system.ts";

/** Room for others to move up when a lesson is edited by hand, and so drops out. */
const MARGIN = 1.5;

export function readOverflow({ system, roots }: Store): string[] {
  if (!roots.initialised) return [];
  return system.readText(overflowPath(roots))?.split("\n") ?? [];
}

/** Call it under the project's lock, after a change to a lesson's status, text, pin or confidence. */
export function renewOverflow(store: Store): void {
  const { system, roots } = store;
  const unverified = readUnverifiedLessons(store, "project");
  // The order depends on whether the client that asks has a guard.
  const near = new Set(
    [false, true].flatMap((guarded) =>
      renderDelivery(verifyLessons(unverified, guarded), DELIVERY_BUDGET * MARGIN).delivered.map(({ id }) =>
        id
      )
    ),
  );
  const text = [...verifyLessons(unverified)].flatMap(({ id }) => near.has(id) ? [] : `${id}\n`).sort().join(
    "",
  );
  if (text !== (system.readText(overflowPath(roots)) ?? "")) system.write(overflowPath(roots), text, PRIVATE);
}

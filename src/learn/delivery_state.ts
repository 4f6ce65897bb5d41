import type { Lesson } from "../knowledge/lesson.ts";
import type { Store } from "../store/host.ts";
import { SCOPES } from "../store/roots.ts";
import { acceptanceChecker } from "./decisions/checks.ts";
import { acceptedLessons } from "./delivery/accepted.ts";
import { planDelivery } from "./delivery/plan.ts";
import { standingAcceptances } from "./records/decisions.ts";

export interface DeliveryState {
  pinned: boolean;
  /** Why agents do not get an accepted lesson. `overridden`: the project has its own wording of it. */
  withheld: "over-budget" | "unverified" | "overridden" | undefined;
  /** Its place in the order of delivery. Infinity if it has none. */
  place: number;
}

const key = ({ id, scope }: Pick<Lesson, "id" | "scope">) => `${scope} ${id}`;

/** Tells whether agents get a record, and in which place. Reads the stores once. */
export function readDeliveryStates(store: Store): (lesson: Lesson) => DeliveryState {
  const places = new Map(acceptedLessons(store).map((lesson, place) => [key(lesson), place]));
  const omitted = new Set(planDelivery(store).omitted.map(key));
  const acceptances = new Map(SCOPES.map((scope) => [scope, standingAcceptances(store, scope)]));
  const hasProblem = acceptanceChecker(store);
  const findCause = (lesson: Lesson): DeliveryState["withheld"] => {
    if (lesson.status !== "accepted") return undefined;
    if (hasProblem(lesson)) return "unverified";
    if (!places.has(key(lesson))) return "overridden";
    return omitted.has(key(lesson)) ? "over-budget" : undefined;
  };
  return (lesson) => ({
    pinned: acceptances.get(lesson.scope)!.get(lesson.id)?.pinned ?? false,
    withheld: findCause(lesson),
    place: places.get(key(lesson)) ?? Infinity,
  });
}

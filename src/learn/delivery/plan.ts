// Which accepted lessons reach a new session, for the commands that tell a person so.
import { clientPath } from "../../clients/files.ts";
import { TEAM_FILES } from "../../clients/reading.ts";
import { findPublished, unpublished } from "../../knowledge/published_lessons.ts";
import type { Store } from "../../store/host.ts";
import { attempt } from "../../store/peek.ts";
import { count } from "../../text/strings.ts";
import { type AcceptedLesson, acceptedLessons } from "./accepted.ts";
import { isGuarded } from "./guarded.ts";
import { DELIVERY_BUDGET, renderDelivery } from "./text.ts";

export interface DeliveryPlan {
  text: string;
  delivered: AcceptedLesson[];
  /** The lessons that no session gets, since they do not fit and no guard gives them. A published one takes no room. */
  omitted: AcceptedLesson[];
}

/** What the SessionStart hook answers. Every count of undelivered lessons comes from here. Only reads. */
export function planDelivery(store: Store): DeliveryPlan {
  const guarded = isGuarded(store);
  const lessons = acceptedLessons(store, undefined, guarded);
  const { text, delivered } = renderDelivery(lessons);
  const texts = TEAM_FILES.map((file) =>
    attempt(() => store.system.readText(clientPath(store.roots, file))) ?? ""
  );
  const rest = [...unpublished(lessons, findPublished(texts))];
  const left = rest.slice(renderDelivery(rest).delivered.length);
  return { text, delivered, omitted: left.filter(({ condition }) => !guarded || !condition) };
}

export function describeOmitted(omitted: number): string {
  const lessons = count(omitted, "accepted lesson does", "accepted lessons do");
  return `${lessons} not reach agents: a session starts with at most ${DELIVERY_BUDGET} characters of lessons`;
}

export const OMITTED_REMEDY = "See which in `keryx learn list`. Put one first with `keryx learn pin`, " +
  "or make room with `learn retire` or a shorter wording (`learn edit`).";

import type { Sources } from "../integrations/plan.ts";
import { findPublished, unpublished } from "../knowledge/published_lessons.ts";
import { acceptedLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import { acceptedConditions } from "../learn/guard/conditions.ts";
import type { Host } from "../store/host.ts";

/** A block holds the same text that a SessionStart hook delivers. */
export function integrationSources(host: Host): Required<Sources> {
  return {
    lessons: (scopes, instructions) =>
      renderDelivery(unpublished(acceptedLessons(host, scopes), findPublished(instructions))).text,
    conditions: (scopes) => acceptedConditions(host, scopes).map(({ condition }) => condition),
  };
}

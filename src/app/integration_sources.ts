import type { Sources } from "../integrations/plan.ts";
import { acceptedLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import type { Host } from "../store/host.ts";

/** A block holds the same text that a SessionStart hook delivers. */
export function integrationSources(host: Host): Sources {
  return { lessons: (scopes) => renderDelivery(acceptedLessons(host, scopes)).text };
}

import { press } from "./press.ts";
import { toAlertEvents } from "../intake/alertmanager.ts";
import { type Route, route } from "./route.ts";

export const webhookRoutes: readonly Route[] = [
  route("POST /hooks/event", ({ service, body }) => service.intake.event(body), { access: "signed" }),
  route("POST /hooks/action", async ({ service, body, http }) => http.json(await press(service, body), 202), {
    access: "signed",
    maxKiB: 16,
  }),
  // If one event cannot be taken, Alertmanager sends all again, and the others are redeliveries.
  route("POST /hooks/alertmanager", async ({ service, body }) => (
    { results: await Promise.all(toAlertEvents(body).map((event) => service.intake.event(event))) }
  ), { access: "alertmanager", maxKiB: 1024 }),
];

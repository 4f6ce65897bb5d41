// Alertmanager's webhook (version 4), turned into the events that `/hooks/event` takes.
import * as z from "zod";
import { sha256 } from "../../store/digest.ts";
import { labelsSchema } from "../sources/samples.ts";
import { badRequest } from "./alert.ts";

/** How many of the other alerts of a group an event lists. */
const LISTED = 20;

const notificationSchema = z.object({
  groupLabels: labelsSchema,
  alerts: z.array(z.object({
    status: z.string().default("firing"),
    labels: labelsSchema,
    annotations: labelsSchema,
    startsAt: z.string().default(""),
    generatorURL: z.string().default(""),
    fingerprint: z.string().default(""),
  })),
});

const pairs = (entries: [string, string][]) => entries.map(([name, value]) => `${name}=${value}`).join(", ");

/**
 * One event for each firing alert. Its id is the alert's fingerprint and start, so a repeated notification is
 * a redelivery. Alerts of one name in one group share a title, so they coalesce into one investigation.
 */
export function toAlertEvents(body: Record<string, unknown>): Record<string, unknown>[] {
  const notification = notificationSchema.safeParse(body).data;
  if (!notification) throw badRequest("The body is not an Alertmanager notification");
  const group = pairs(
    Object.entries(notification.groupLabels).filter(([name]) => name !== "alertname").sort(),
  );
  const firing = notification.alerts.filter(({ status }) => status === "firing");
  const byName = Map.groupBy(firing, ({ labels }) => labels.alertname);
  return firing.map((alert) => {
    const { labels, annotations, startsAt, generatorURL } = alert;
    const name = labels.alertname ?? annotations.summary ?? "Unnamed alert";
    const fingerprint = alert.fingerprint || sha256(pairs(Object.entries(labels).sort())).slice(0, 16);
    const alike = byName.get(labels.alertname)!;
    const others = alike.slice(0, LISTED + 1).filter((other) => other !== alert).slice(0, LISTED)
      .map((other) =>
        `- ${pairs(Object.entries(other.labels).filter(([key, value]) => labels[key] !== value))}`
      );
    return {
      source: "alertmanager",
      level: labels.severity,
      title: group ? `${name} (${group})` : name,
      event_id: `${fingerprint}-${Date.parse(startsAt) || 0}`,
      body: [
        ...Object.entries(annotations).map(([key, text]) => `${key}: ${text}`),
        `firing since ${startsAt}`,
        ...generatorURL ? [`rule: ${generatorURL}`] : [],
        ...others.length ? [`also firing (${alike.length - 1}):`, ...others] : [],
      ].join("\n"),
      fields: labels,
    };
  });
}

import * as z from "zod";
import { compareText, count } from "../../text/strings.ts";
import type { Ask } from "./endpoint.ts";
import { formatLabels, labelsSchema, listOf } from "./samples.ts";
import { type Query, query } from "./tool.ts";

const alertsAnswer = z.array(z.object({
  labels: labelsSchema,
  annotations: labelsSchema,
  startsAt: z.string(),
  status: z.object({ state: z.string(), silencedBy: listOf(z.string()), inhibitedBy: listOf(z.string()) }),
}));
const silencesAnswer = z.array(z.object({
  matchers: listOf(z.object({
    name: z.string(),
    value: z.string(),
    isRegex: z.boolean(),
    isEqual: z.boolean().default(true),
  })),
  startsAt: z.string(),
  endsAt: z.string(),
  createdBy: z.string(),
  comment: z.string(),
  status: z.object({ state: z.string() }),
}));
type Silence = z.infer<typeof silencesAnswer>[0];

const input = z.object({
  filter: z.array(z.string().max(1000)).max(20).optional()
    .describe('Matchers that must all hold, such as severity="critical" or instance=~"db-.*"'),
});

export async function askAlerts(ask: Ask, filter?: string[]): Promise<string[]> {
  const alerts = (await ask("api/v2/alerts", { filter }, alertsAnswer))
    .sort((a, b) => compareText(b.startsAt, a.startsAt));
  const byName = [...Map.groupBy(alerts, ({ labels }) => labels.alertname)]
    .sort(([, a], [, b]) => b.length - a.length).map(([name = "unnamed", { length }]) => `${length} ${name}`);
  return [
    `${count(alerts.length, "alert")}${alerts.length ? `: ${byName.join(", ")}` : ""}.`,
    ...alerts.flatMap(({ labels, annotations: { summary, description = "" }, startsAt, status }) => {
      const state = status.silencedBy.length
        ? "silenced"
        : status.inhibitedBy.length
        ? "inhibited"
        : status.state;
      const text = summary ?? description;
      return [`${state} since ${startsAt} ${formatLabels(labels)}`, ...text ? [`  ${text}`] : []];
    }),
  ];
}

function formatMatcher({ name, value, isRegex, isEqual }: Silence["matchers"][0]) {
  const operator = isRegex ? (isEqual ? "=~" : "!~") : (isEqual ? "=" : "!=");
  return `${name}${operator}${JSON.stringify(value)}`;
}

function describeSilence({ status, startsAt, endsAt, matchers, createdBy, comment }: Silence): string[] {
  const selector = matchers.map(formatMatcher).join(", ");
  return [`${status.state} ${startsAt} to ${endsAt} {${selector}}`, `  ${createdBy}: ${comment}`];
}

export const ALERTMANAGER_QUERIES: readonly Query[] = [
  query({
    name: "alertmanager_alerts",
    description: "List the alerts that are firing now, newest first, also silenced and inhibited ones.",
    input,
    run: ({ filter }, ask) => askAlerts(ask, filter),
  }),
  query({
    name: "alertmanager_silences",
    description: "List silences, latest end first. They tell of planned work, and of what has just run out.",
    input,
    async run({ filter }, ask) {
      const silences = await ask("api/v2/silences", { filter }, silencesAnswer);
      return [
        `${count(silences.length, "silence")}.`,
        ...silences.sort((a, b) => compareText(b.endsAt, a.endsAt)).flatMap(describeSilence),
      ];
    },
  }),
];

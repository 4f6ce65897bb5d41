import * as z from "zod";
import { count } from "../../text/strings.ts";
import type { Ask } from "./endpoint.ts";
import {
  answerSchema,
  formatLabels,
  formatWarnings,
  labelInput,
  labelPath,
  labelsSchema,
  listOf,
  matrixSchema,
  namesSchema,
  omitLabels,
  sharedLabels,
  summarizeMatrix,
  summarizeNames,
} from "./samples.ts";
import { type Query, query } from "./tool.ts";
import { end, formatTime, parseWindow, range, toParameters } from "./window.ts";

/** The labels in which streams differ are shown with each line, up to this length. */
const MAX_OWN_LABELS = 150;

const streamsSchema = z.object({
  resultType: z.literal("streams"),
  result: listOf(z.object({
    stream: labelsSchema,
    // Nanoseconds and the line. Structured metadata may follow.
    values: listOf(z.tuple([z.string().regex(/^\d{1,19}$/), z.string()], z.unknown())),
  })),
});
const queryAnswer = answerSchema(z.discriminatedUnion("resultType", [streamsSchema, matrixSchema]));

/** All streams as one log, newest first, in which a repeated line stands once. */
function summarizeStreams({ result }: z.infer<typeof streamsSchema>, limit: number): string[] {
  const shared = sharedLabels(result.map(({ stream }) => stream));
  const entries = result.flatMap(({ stream, values }) => {
    const own = Object.entries(omitLabels(stream, shared));
    // After `| json`, every field is a label. Whole labels are left out, since a cut one could hold half a secret.
    let room = MAX_OWN_LABELS;
    const shown = own.filter(([name, value]) => (room -= name.length + value.length + 5) >= 0);
    const labels = shown.length ? `${formatLabels(Object.fromEntries(shown))} ` : "";
    return values.map(([nanoseconds, line]) => ({
      time: Number(nanoseconds) / 1e9,
      text: labels + line.trimEnd(),
    }));
  }).sort((a, b) => b.time - a.time);
  const more = entries.length >= limit ? " That is the limit, so there may be older ones." : "";
  return [
    `${count(entries.length, "line")}, newest first.${more}`,
    ...Object.keys(shared).length ? [`All are from ${formatLabels(shared)}`] : [],
    ...[...Map.groupBy(entries, ({ text }) => text)].map(([text, alike]) => {
      const repeats = alike.length > 1
        ? ` (${alike.length} times since ${formatTime(alike.at(-1)!.time)})`
        : "";
      return `${formatTime(alike[0]!.time)}${repeats} ${text}`;
    }),
  ];
}

export async function askLabels(ask: Ask, now: number, label?: string, query?: string): Promise<string[]> {
  const parameters = { query, ...toParameters(parseWindow({ range: "6h" }, now)) };
  return (await ask(`loki/${labelPath(label)}`, parameters, namesSchema)).data;
}

export const LOKI_QUERIES: readonly Query[] = [
  query({
    name: "loki_query",
    description: 'Evaluate LogQL. A log query such as {app="api"} |= "error" gives the newest lines, and a ' +
      "metric query gives each series' extremes and a dozen values.",
    input: z.object({
      query: z.string().min(1).max(4000),
      range: range.default("1h").describe("How far to look back"),
      end,
      limit: z.number().int().min(1).max(1000).default(100).describe("The most lines to fetch"),
    }),
    async run(input, ask, now) {
      const { query, limit } = input;
      const window = parseWindow(input, now);
      const parameters = { query, ...toParameters(window), step: window.step, limit, direction: "backward" };
      const { data, warnings } = await ask("loki/api/v1/query_range", parameters, queryAnswer);
      return [
        ...formatWarnings(warnings),
        ...data.resultType === "streams"
          ? summarizeStreams(data, limit)
          : summarizeMatrix(data.result, window),
      ];
    },
  }),
  query({
    name: "loki_labels",
    description: "List the labels of the last six hours' logs, or one label's values.",
    input: z.object({
      ...labelInput,
      match: z.string().max(4000).optional().describe('Only of these streams, such as {app="api"}'),
    }),
    run: async ({ label, contains, match }, ask, now) =>
      summarizeNames(await askLabels(ask, now, label, match || undefined), contains),
  }),
];

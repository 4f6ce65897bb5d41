import * as z from "zod";
import { count } from "../../text/strings.ts";
import { type Ask, isTooLarge } from "./endpoint.ts";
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
  scalarSchema,
  summarizeMatrix,
  summarizeNames,
  summarizeVector,
  vectorSchema,
} from "./samples.ts";
import { type Query, query } from "./tool.ts";
import { coarsen, end, parseWindow, range, toParameters, type Window } from "./window.ts";

const instantAnswer = answerSchema(
  z.discriminatedUnion("resultType", [vectorSchema, matrixSchema, scalarSchema]),
);
const rulesAnswer = answerSchema(z.object({
  groups: listOf(z.object({
    rules: listOf(z.object({
      name: z.string(),
      query: z.string(),
      type: z.string(),
      labels: labelsSchema,
      duration: z.number().optional(),
      state: z.string().optional(),
      lastError: z.string().optional(),
    })),
  })),
}));
const targetsAnswer = answerSchema(z.object({
  activeTargets: listOf(
    z.object({ labels: labelsSchema, health: z.string(), lastError: z.string().optional() }),
  ),
}));

/** Thousands of series are asked for again with fewer values each. The result has the `window` that was used. */
export function askRange(ask: Ask, query: string, wanted: Window) {
  const askWithin = async (window: Window) => {
    const parameters = { query, ...toParameters(window), step: window.step };
    const { data, warnings } = await ask("api/v1/query_range", parameters, answerSchema(matrixSchema));
    return { all: data.result, warnings, window };
  };
  return askWithin(wanted).catch((error) =>
    isTooLarge(error) ? askWithin(coarsen(wanted)) : Promise.reject(error)
  );
}

export async function askInstant(ask: Ask, query: string, window: Window): Promise<string[]> {
  const { data, warnings } = await ask(
    "api/v1/query",
    { query, time: toParameters(window).end },
    instantAnswer,
  );
  const lines = data.resultType === "vector"
    ? summarizeVector(data, window.end)
    : data.resultType === "matrix"
    ? summarizeMatrix(data.result)
    : [data.result[1]];
  return [...formatWarnings(warnings), ...lines];
}

/** A server that does not know `rule_name[]` lists every rule. */
export async function askRules(ask: Ask, name?: string) {
  const { data } = await ask("api/v1/rules", { "rule_name[]": name, exclude_alerts: "true" }, rulesAnswer);
  return data.groups.flatMap(({ rules }) => rules);
}

export const PROMETHEUS_QUERIES: readonly Query[] = [
  query({
    name: "prometheus_query",
    description: "Evaluate PromQL. With `range`, gives each series' extremes and a dozen values over that " +
      "span; without, its value at one time. Only so many series fit, so aggregate or use topk.",
    input: z.object({
      query: z.string().min(1).max(4000),
      range: range.optional().describe("How far to look back, such as 1h"),
      end,
    }),
    async run(input, ask, now) {
      const window = parseWindow(input, now);
      if (!input.range) return await askInstant(ask, input.query, window);
      const answer = await askRange(ask, input.query, window);
      return [...formatWarnings(answer.warnings), ...summarizeMatrix(answer.all, answer.window)];
    },
  }),
  query({
    name: "prometheus_labels",
    description: "List the labels of the last day, or one label's values. Those of __name__ are the metrics.",
    input: z.object({
      ...labelInput,
      match: z.string().max(4000).optional().describe('Only of these series, such as {job="api"}'),
    }),
    async run({ label, contains, match }, ask, now) {
      const parameters = {
        "match[]": match || undefined,
        ...toParameters(parseWindow({ range: "1d" }, now)),
      };
      return summarizeNames((await ask(labelPath(label), parameters, namesSchema)).data, contains);
    },
  }),
  query({
    name: "prometheus_rules",
    description: "Show how alerting and recording rules are defined.",
    input: z.object({ contains: z.string().default("").describe("Part of the rule's name") }),
    async run({ contains }, ask) {
      const rules = (await askRules(ask)).filter(({ name }) =>
        name.toLowerCase().includes(contains.toLowerCase())
      );
      return [
        `${count(rules.length, "rule")}.`,
        ...rules.flatMap(({ name, query, type, labels, duration, state, lastError }) => {
          const selector = formatLabels({ ...labels, __name__: name });
          const facts = [selector, type, duration && `for ${duration}s`, state, lastError];
          return [facts.filter(Boolean).join(", "), `  ${query}`];
        }),
      ];
    },
  }),
  query({
    name: "prometheus_targets",
    description: "List the scrape targets that are not up, each with its error.",
    input: z.object({}),
    async run(_input, ask) {
      const { activeTargets } = (await ask("api/v1/targets", { state: "active" }, targetsAnswer)).data;
      const failing = activeTargets.filter(({ health }) => health !== "up");
      return [
        `${failing.length} of ${count(activeTargets.length, "target")} not up.`,
        ...failing.flatMap(({ labels, health, lastError }) => [
          `${health} ${formatLabels(labels)}`,
          ...lastError ? [`  ${lastError}`] : [],
        ]),
      ];
    },
  }),
];

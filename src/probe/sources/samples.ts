// The answers that Prometheus and Loki share, and their summaries.
import * as z from "zod";
import { count } from "../../text/strings.ts";
import { formatTime, type Window } from "./window.ts";

/** How many of a series' values a summary shows. */
const SHOWN_VALUES = 12;
const MANY_SERIES = 20;
const NAMES_PER_LINE = 5;

export const labelsSchema = z.record(z.string(), z.string()).nullish().transform((given) => given ?? {});
export type Labels = z.infer<typeof labelsSchema>;

/** A Go server writes an empty list as null, or leaves it out. */
export const listOf = <T extends z.ZodType>(item: T) =>
  z.array(item).nullish().transform((given) => given ?? []);

export function answerSchema<T extends z.ZodType>(data: T) {
  return z.object({ status: z.literal("success"), data, warnings: listOf(z.string()) });
}

const sample = z.tuple([z.number(), z.string()]);
const histogram = z.tuple([z.number(), z.object({ count: z.string(), sum: z.string() })]);
const seriesSchema = z.object({ metric: labelsSchema, values: listOf(sample) });
export type Series = z.infer<typeof seriesSchema>;

export const matrixSchema = z.object({ resultType: z.literal("matrix"), result: listOf(seriesSchema) });
export const vectorSchema = z.object({
  resultType: z.literal("vector"),
  result: listOf(
    z.object({ metric: labelsSchema, value: sample.optional(), histogram: histogram.optional() }),
  ),
});
export const scalarSchema = z.object({ resultType: z.enum(["scalar", "string"]), result: sample });
export const namesSchema = answerSchema(listOf(z.string()));

/** As a selector, so that it can be pasted into the next query. */
export function formatLabels({ __name__ = "", ...labels }: Labels): string {
  const pairs = Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return __name__ && pairs.length === 0 ? __name__ : `${__name__}{${pairs.join(", ")}}`;
}

/** The labels that have the same value in every set. */
export function sharedLabels(sets: readonly Labels[]): Labels {
  return Object.fromEntries(
    Object.entries(sets[0] ?? {}).filter(([name, value]) => sets.every((set) => set[name] === value)),
  );
}

export const omitLabels = (labels: Labels, omitted: Labels): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name]) => !Object.hasOwn(omitted, name)));

/** Six digits, but all those before the point: a counter or a timestamp changes only in its last. */
function formatNumber(value: number): string {
  return String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6)));
}

const formatValue = (text: string) => Number.isFinite(Number(text)) ? formatNumber(Number(text)) : text;

/** Three lines: which series it is, its extremes, and values spread evenly over its span. */
export function summarizeSeries({ metric, values }: Series, step?: number): string[] {
  const [first, last] = [values[0], values.at(-1)];
  if (!first || !last) {
    return [formatLabels(metric), "  histograms: use histogram_quantile or histogram_count"];
  }
  const finite = values.map(([time, text]) => ({ time, value: Number(text) }))
    .filter(({ value }) => Number.isFinite(value)).sort((a, b) => a.value - b.value);
  const extreme = (word: string, point?: (typeof finite)[number]) =>
    point ? [`${word} ${formatNumber(point.value)} at ${formatTime(point.time)}`] : [];
  const missing = step ? Math.round((last[0] - first[0]) / step) + 1 - values.length : 0;
  const facts = [
    `last ${formatValue(last[1])}`,
    ...extreme("min", finite[0]),
    ...extreme("max", finite.find(({ value }) => value === finite.at(-1)!.value)),
    ...missing > 0 ? [`no value at ${count(missing, "step")}`] : [],
  ];
  const shown = Math.min(values.length, SHOWN_VALUES);
  const spread = Array.from(
    { length: shown },
    (_, at) => formatValue(values[Math.round(at * (values.length - 1) / (shown - 1 || 1))]![1]),
  );
  return [
    formatLabels(metric),
    `  ${facts.join(", ")}`,
    `  ${formatTime(first[0])} to ${formatTime(last[0])}: ${spread.join(" ")}`,
  ];
}

/** Where not all series will fit, those that reach the highest and the lowest value come first. */
function extremesFirst(result: readonly Series[]): Series[] {
  const reaching = (sign: number) => {
    const peaks = result.map(({ values }) =>
      values.reduce((peak, [, text]) => sign * Number(text) > peak ? sign * Number(text) : peak, -Infinity)
    );
    return result[peaks.indexOf(peaks.reduce((a, b) => Math.max(a, b)))]!;
  };
  return [...new Set([reaching(1), reaching(-1), ...result])];
}

export function summarizeMatrix(result: readonly Series[], window?: Window): string[] {
  const span = window ? ` from ${formatTime(window.start)} to ${formatTime(window.end)}` : "";
  const isMany = result.length > MANY_SERIES;
  const order = isMany ? " The highest and the lowest come first." : "";
  return [
    `${count(result.length, "series", "series")}${span}.${order}`,
    ...(isMany ? extremesFirst(result) : result).flatMap((series) => summarizeSeries(series, window?.step)),
  ];
}

/** In the server's order, which `sort` and `topk` decide. The extremes cover what does not fit. */
export function summarizeVector({ result }: z.infer<typeof vectorSchema>, time: number): string[] {
  const numbers = result.map(({ value }) => Number(value?.[1])).filter(Number.isFinite).sort((a, b) => a - b);
  const extremes = numbers.length > 1
    ? `, min ${formatNumber(numbers[0]!)}, max ${formatNumber(numbers.at(-1)!)}`
    : "";
  return [
    `${count(result.length, "series", "series")} at ${formatTime(time)}${extremes}.`,
    ...result.map(({ metric, value, histogram }) => {
      const shown = value
        ? formatValue(value[1])
        : `count ${histogram?.[1].count}, sum ${histogram?.[1].sum}`;
      return `${shown} ${formatLabels(metric)}`;
    }),
  ];
}

export const labelInput = {
  label: z.string().regex(/^[A-Za-z_][\w.]*$/).optional()
    .describe("The label whose values to list. Without it, the labels' names are listed"),
  contains: z.string().optional().describe("List only those that contain this text"),
};

export const labelPath = (label?: string) => label ? `api/v1/label/${label}/values` : "api/v1/labels";

export function summarizeNames(all: readonly string[], contains = ""): string[] {
  const names = all.filter((name) => name.toLowerCase().includes(contains.toLowerCase()));
  const rows = Array.from(
    { length: Math.ceil(names.length / NAMES_PER_LINE) },
    (_, row) => names.slice(row * NAMES_PER_LINE, (row + 1) * NAMES_PER_LINE).join(", "),
  );
  return [`${names.length} found.`, ...rows];
}

export const formatWarnings = (warnings: readonly string[]) =>
  warnings.slice(0, 3).map((warning) => `Warning: ${warning}`);

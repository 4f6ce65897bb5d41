// The expression behind an alert and its last hour, for the brief and for the report's chart.
import { tryParseJson } from "../../store/jsonl.ts";
import { collapse } from "../../text/strings.ts";
import type { ProbeContext } from "../context.ts";
import type { Rule } from "../runs/brief.ts";
import type { Alert, AlertSeries } from "../runs/records.ts";
import { type Ask, connect, isTooLarge } from "./endpoint.ts";
import { askRange, askRules } from "./prometheus.ts";
import {
  formatLabels,
  type Labels,
  omitLabels,
  type Series,
  sharedLabels,
  summarizeSeries,
} from "./samples.ts";
import { splitThreshold } from "./threshold.ts";
import { cleanLine, describeFailure, waitForSource } from "./tool.ts";
import { parseWindow, type Window } from "./window.ts";

/** How long a run waits for the values. */
const WAIT_SECONDS = 5;
const MAX_SERIES = 4;
const MAX_EXPRESSION = 4000;

export type Measured = Rule & { series?: AlertSeries };

/** Prometheus puts the expression into the alert's link. The address is the sender's, and is never fetched. */
function findExpression({ body }: Alert): string | undefined {
  // `g0.tab` follows the expression, so a link that was cut short does not match.
  const query = [...body.matchAll(/^rule: [^\s?]*\?(\S*&g0\.tab=)/gm)].at(-1)?.[1];
  return new URLSearchParams(query).get("g0.expr")?.trim() || undefined;
}

/** Pair by pair, since fields that were cut short or had a secret removed are no longer JSON. */
function readLabels({ fields }: Alert): Record<string, unknown> {
  const pairs = fields.match(/"[\w.]+":"(\\.|[^"\\])*"/g) ?? [];
  return Object.assign({}, ...pairs.map((pair) => tryParseJson(`{${pair}}`)));
}

function countDifferences({ __name__: _, ...labels }: Labels, alert: Record<string, unknown>): number {
  return Object.entries(labels).filter(([name, value]) => alert[name] !== value).length;
}

/** Rules often share a name, one for each severity. */
async function lookUpExpression(ask: Ask, name: string, labels: Record<string, unknown>) {
  return (await askRules(ask, name)).filter((rule) => rule.type === "alerting" && rule.name === name)
    .sort((a, b) => countDifferences(a.labels, labels) - countDifferences(b.labels, labels))[0]?.query;
}

async function askMeasure(ask: Ask, expression: string, window: Window) {
  const measure = splitThreshold(expression);
  try {
    return { ...measure, ...await askRange(ask, measure.query, window) };
  } catch (error) {
    // With its threshold, the expression has only the series that fired.
    if (!isTooLarge(error) || measure.threshold === undefined) throw error;
    return { ...measure, query: expression, ...await askRange(ask, expression, window) };
  }
}

/** One value for each step. JSON has no NaN or infinity, so those are gaps. */
function toSteps({ values }: Series, { start, end, step }: Window): (number | null)[] {
  const byStep = new Map(values.map(([time, text]) => [Math.round((time - start) / step), Number(text)]));
  return Array.from({ length: Math.round((end - start) / step) + 1 }, (_, at) => byStep.get(at) ?? NaN)
    .map((value) => Number.isFinite(value) ? Number(value.toPrecision(12)) : null);
}

async function measure(probe: ProbeContext, ask: Ask, expression: string, labels: Record<string, unknown>) {
  const hour = parseWindow({ range: "1h" }, probe.now());
  const { query, threshold, all, window } = await askMeasure(ask, expression, hour);
  const ranked = all.map((series) => ({ series, differences: countDifferences(series.metric, labels) }))
    .sort((a, b) => a.differences - b.differences);
  const shown = ranked.filter(({ differences }) => differences === ranked[0]!.differences)
    .slice(0, MAX_SERIES).map(({ series }) => series);
  if (shown.length === 0) return { values: "Prometheus has none for the last hour." };
  // The alert came from another Prometheus, or its rule overwrites a label.
  const contradicts = shown.every(({ metric }) =>
    Object.keys(metric).some((name) => name in labels && labels[name] !== metric[name])
  );
  const which = [
    shown.length < all.length ? `, the ${shown.length} of ${all.length} series closest to the alert` : "",
    contradicts ? ". None has the alert's labels, so these may be of something else" : "",
  ].join("");
  const subject = cleanLine(probe, collapse(query), MAX_EXPRESSION);
  const heading = `the last hour of ${subject}${which}`;
  const summary = shown.flatMap((series) => summarizeSeries(series, window.step));
  // A legend needs only what tells its lines apart.
  const shared = shown.length > 1 && !contradicts ? sharedLabels(shown.map(({ metric }) => metric)) : {};
  const lines = shown.map((series) => ({
    labels: cleanLine(probe, formatLabels(omitLabels(series.metric, shared))),
    values: toSteps(series, window),
  }));
  return {
    values: [heading, ...summary.map((line) => cleanLine(probe, line))].join("\n"),
    series: { query: subject, threshold, start: window.start, step: window.step, total: all.length, lines },
  };
}

/** Undefined if the alert has no known expression. Never throws, and takes at most `WAIT_SECONDS`. */
export async function measureAlert(
  probe: ProbeContext,
  alert: Alert,
  signal: AbortSignal,
): Promise<Measured | undefined> {
  const source = probe.settings.sources.find(({ name }) => name === "Prometheus");
  const labels = readLabels(alert);
  let expression = findExpression(alert);
  const found = source && await waitForSource(WAIT_SECONDS, signal, async (limited) => {
    const ask = connect(source, limited);
    if (alert.condition) expression ??= await lookUpExpression(ask, alert.condition, labels);
    return expression ? await measure(probe, ask, expression, labels) : undefined;
  }).catch((error) => {
    const why = describeFailure(probe, error);
    probe.log(`No recent values for ${alert.title}: ${why}`);
    return { values: `not known. ${why}` };
  });
  return expression
    ? { expression: cleanLine(probe, collapse(expression), MAX_EXPRESSION), ...found }
    : undefined;
}

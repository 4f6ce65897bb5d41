// The chart of what an alert's rule measured.
import type { AlertSeries } from "../runs/records.ts";
import { chooseTicks, plot } from "./chart.ts";
import { type Child, h, svg } from "./dom.ts";

/** Short, such as 1.5G, with as many digits as it takes to show a difference of `resolution`. */
export function formatValue(value: number, resolution: number): string {
  const size = Math.abs(value);
  const digits = Math.min(
    15,
    Math.max(3, Math.floor(Math.log10(size)) - Math.floor(Math.log10(resolution)) + 1),
  );
  const round = (number: number) => Number(number.toPrecision(digits));
  if (size >= 1e18 || (size > 0 && size < 1e-4)) return round(value).toExponential();
  const thousands = size < 1e4 ? 0 : Math.floor(Math.log10(size) / 3);
  return `${round(value / 1000 ** thousands)}${" kMGTP"[thousands]!.trim()}`;
}

const timeOfDay = (seconds: number) =>
  new Date(seconds * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

export function seriesChart(series: AlertSeries | undefined): Child {
  const known = series?.lines.flatMap(({ values }) => values.filter((value) => value !== null)) ?? [];
  if (!series || known.length === 0) return undefined;
  const { query, threshold, start, step, total, lines } = series;
  const ticks = chooseTicks([...known, ...threshold === undefined ? [] : [threshold]]);
  const [low, high, gap] = [ticks[0]!, ticks.at(-1)!, ticks[1]! - ticks[0]!];
  const width = lines[0]!.values.length - 1;
  const y = (value: number) => (100 * (high - value) / (high - low)).toFixed(2);
  const across = (name: string, value: number) => svg("path", { class: name, d: `M0,${y(value)}H${width}` });
  // A gap breaks the line, and `h0` draws a value between two gaps as a dot.
  const trace = (values: (number | null)[]) =>
    values.map((value, at) =>
      value === null ? "" : typeof values[at - 1] === "number" ? `L${at},${y(value)}` : `M${at},${y(value)}h0`
    ).join("");
  const entry = (name: string, value: number | null | undefined, text: string) =>
    h(
      `li.${name}`,
      h("strong", typeof value === "number" ? formatValue(value, gap / 100) : "no finite value"),
      " ",
      text,
    );

  return h(
    "figure.series.axes",
    h("figcaption", h("code", query)),
    plot(
      {
        label: "Values before the alert",
        width,
        scale: ticks.map((tick) => formatValue(tick, gap * 1.01)),
        times: [0, 0.5, 1].map((part) => timeOfDay(start + part * width * step)),
      },
      ticks.map((tick) => across("grid", tick)),
      threshold !== undefined && across("threshold", threshold),
      lines.map(({ values }, at) => svg("path", { class: `line line-${at}`, d: trace(values) })),
    ),
    h(
      "ul",
      lines.map(({ labels, values }, at) =>
        entry(`line-${at}`, values.at(-1), labels === "{}" ? "" : labels)
      ),
      threshold !== undefined && entry("threshold", threshold, "threshold"),
      total > lines.length &&
        h("li", `${lines.length} of ${total} series: the closest to the alert's labels`),
    ),
  );
}

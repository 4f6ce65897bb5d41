// What the charts share. Only the plot is SVG, so the text keeps its size at any width.
import { type Child, h, svg } from "./dom.ts";

/** Three to six round numbers, evenly spaced, that enclose the values. */
export function chooseTicks(values: readonly number[]): number[] {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  // A flat line is measured against zero.
  if (high - low <= Math.abs(high) * 1e-10) {
    [low, high] = [Math.min(low, 0), Math.max(high, 0) || (low ? 0 : 1)];
  }
  const least = high / 4 - low / 4;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5].map((factor) => factor * power).find((step) => step >= least) ?? 10 * power;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step || 0);
}

interface Axes {
  /** For screen readers. */
  label: string;
  /** The shapes' x runs from 0 to this, and their y from 0 at the top to 100. */
  width: number;
  /** From the bottom up. */
  scale: string[];
  times: string[];
}

/** The shapes between their axes, as the children of an element of the class `axes`. */
export function plot({ label, width, scale, times }: Axes, ...shapes: Child[]): Child {
  const area = { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label };
  return [
    h("div.scale", scale.toReversed().map((text) => h("span", text))),
    svg("svg", area, shapes),
    h("div.times", times.map((text) => h("span", text))),
  ];
}

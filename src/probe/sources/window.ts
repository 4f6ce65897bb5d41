// The span of time that a query covers.
import * as z from "zod";
import { invalidArguments } from "../../text/tool_arguments.ts";

const UNITS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const DURATION = /^([1-9]\d{0,4}[smhdw]){1,4}$/;
/** Values in a range, whatever its length, so that a long one costs no more. */
const POINTS = 120;

export const range = z.string().regex(DURATION, "must be a duration such as 15m, 6h or 7d");
export const end = z.string().optional()
  .describe("When it ends: a time such as 2026-08-14T03:00:00Z, or a duration ago such as 1d. Default now");

export interface Window {
  start: number;
  end: number;
  step: number;
}

function parseDuration(text: string): number {
  return [...text.matchAll(/(\d+)(\w)/g)].reduce((sum, [, n, unit]) => sum + Number(n) * UNITS[unit!]!, 0);
}

function parseEnd(text: string, now: number): number {
  const ago = text.replace(/^(now)?-/, "");
  if (text === "" || text === "now") return now;
  if (DURATION.test(ago)) return now - parseDuration(ago);
  if (/^\d{10}(\.\d+)?$/.test(text)) return Number(text);
  // Results are in UTC, so a time that is copied from one is too.
  const time = Date.parse(/(Z|[+-]\d\d:\d\d)$/i.test(text) ? text : `${text.replace(" ", "T")}Z`);
  if (/^\d{4}-\d\d-\d\d[T ]/.test(text) && time) return time / 1000;
  throw invalidArguments("end: must be a time such as 2026-08-14T03:00:00Z, or a duration such as 1d");
}

/** The last step falls on the end, so the newest value is among the results. */
export function parseWindow(given: { range?: string; end?: string }, now: number): Window {
  const end = parseEnd(given.end ?? "", now);
  const seconds = parseDuration(given.range ?? "");
  const step = Math.max(1, Math.ceil(seconds / POINTS));
  return { start: end - Math.ceil(seconds / step) * step, end, step };
}

/** The same span or a little more, in about a tenth of the steps. */
export function coarsen({ start, end, step }: Window): Window {
  const longer = 10 * step;
  return { start: end - Math.ceil((end - start) / longer) * longer, end, step: longer };
}

const toIsoTime = (seconds: number) => new Date(Math.round(seconds * 1000)).toISOString();

/** As both Prometheus and Loki take them. A number would be seconds to one, and nanoseconds to the other. */
export const toParameters = ({ start, end }: Window) => ({ start: toIsoTime(start), end: toIsoTime(end) });

/** `2026-08-14T03:12:09Z`. */
export const formatTime = (seconds: number) => toIsoTime(seconds).replace(/\.\d+/, "");

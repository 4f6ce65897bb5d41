// The wording of the lesson for one rule, from all that the rule has said.
import { MAX_TEXT } from "../../../knowledge/lesson_text.ts";
import { groupAlike } from "../../../text/groups.ts";
import { oneLine } from "../../../text/strings.ts";
import { commonTemplate, isSameMessage, splitCheck, withoutLocations } from "../../../text/template.ts";
import type { Diagnostic } from "../../capture/event.ts";
import type { ToolCall } from "../sessions.ts";
import { bySupport, countSessions } from "../signal.ts";
import { type Advice, findAdvice, lowerFirst } from "./advice.ts";

const MAX_POINTS = 3;
/** Enough to see what the messages share, however long the window is. */
const SAMPLE = 60;

export interface Report extends Diagnostic {
  call: ToolCall;
  /** Whether an edit of its own session caused it. */
  isCaused: boolean;
}

/** One thing that the rule asks for. A linter that bundles checks has several. */
interface Point {
  check?: string;
  message: string;
  advice?: Advice;
  reports: Report[];
}

function ownOrder(message: string): Advice | undefined {
  const advice = findAdvice(message);
  return advice?.complete ? advice : undefined;
}

/** The point of reports whose messages are one sentence. */
function toPoint(alike: readonly { report: Report; check?: string; text: string }[]): Point {
  const reports = alike.map(({ report }) => report);
  const message = commonTemplate(alike.map(({ text }) => text));
  const help = commonTemplate(reports.flatMap((report) => report.help ?? []));
  // "Use … instead of …" advises nothing, so there the commonest message stands for the rest.
  const [commonest] = [...Map.groupBy(alike, ({ text }) => text)].sort((a, b) => b[1].length - a[1].length);
  const advice = findAdvice(message, help) ?? ownOrder(commonest![0]);
  return { check: alike[0]!.check, message, advice, reports };
}

/** Those seen in most sessions first. */
function findPoints(reports: readonly Report[]): Point[] {
  const mostSeen = (a: Point, b: Point) => countSessions(b.reports) - countSessions(a.reports);
  const points = groupAlike(
    reports.map((report) => ({ report, ...splitCheck(withoutLocations(report.message)) })),
    (a, b) => a.check === b.check && (a.text === b.text || isSameMessage(a.text, b.text)),
  ).map(toPoint).sort(mostSeen);
  return [...Map.groupBy(points, (it) => it.advice?.text ?? it.message).values()]
    .map((same) => ({ ...same[0]!, reports: same.flatMap((it) => it.reports) }))
    .sort(mostSeen);
}

/** `concrete` is false where the action can only quote the message. */
export function wordAction(seen: readonly Report[]): { action: string; concrete: boolean } {
  const reports = seen.slice(-SAMPLE);
  const [main, ...rest] = findPoints(reports) as [Point, ...Point[]];
  const tool = bySupport(reports, ({ tool }) => tool || undefined)[0]?.value ?? "the linter";
  const quote = `"${oneLine(main.message, 140)}"`;
  if (!main.advice) {
    return {
      action: `${tool.replace(/^the/, "The")} reports ${quote}, and does not say what to do.`,
      concrete: false,
    };
  }
  const points = [main, ...rest.filter((point) => point.advice && countSessions(point.reports) > 1)]
    .slice(0, MAX_POINTS)
    .map(({ advice, check }, at) =>
      (at ? lowerFirst(advice!.text) : advice!.text) + (check ? ` (${check})` : "")
    );
  const all = `${points.join("; ")}.`;
  if (points.length > 1 && all.length <= MAX_TEXT) return { action: all, concrete: true };
  const { text, complete } = main.advice;
  return { action: complete ? `${text}.` : `${text} (${tool}: ${quote}).`, concrete: true };
}

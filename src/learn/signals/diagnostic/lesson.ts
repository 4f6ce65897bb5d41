// The wording of the lesson for one rule, from all that the rule has said.
import { MAX_TEXT } from "../../../knowledge/lesson_text.ts";
import { oneLine } from "../../../text/strings.ts";
import type { Diagnostic } from "../../capture/event.ts";
import type { ToolCall } from "../sessions.ts";
import { bySupport, oncePerSession } from "../signal.ts";
import { type Advice, findAdvice, lowerFirst } from "./advice.ts";
import { commonTemplate, isSameMessage, splitCheck, withoutLocations } from "../../../text/template.ts";

const MAX_POINTS = 3;
/** Enough to see what the messages share, however long the window is. */
const SAMPLE = 60;

export interface Report extends Diagnostic {
  act: ToolCall;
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

function summarizeReports(reports: readonly Report[]): Point[] {
  const clusters: { check?: string; texts: string[]; reports: Report[] }[] = [];
  for (const report of reports) {
    const { check, text } = splitCheck(withoutLocations(report.message));
    const cluster = clusters.find((it) =>
      it.check === check && (it.texts[0] === text || isSameMessage(it.texts[0]!, text))
    );
    if (!cluster) clusters.push({ check, texts: [text], reports: [report] });
    else {
      cluster.texts.push(text);
      cluster.reports.push(report);
    }
  }
  const points = clusters.map(({ check, texts, reports }) => {
    const message = commonTemplate(texts);
    const help = commonTemplate(reports.flatMap((report) => report.help ?? []));
    // "Use … instead of …" advises nothing, so there the commonest message stands for the rest.
    const [commonest] = [...Map.groupBy(texts, (text) => text).values()].sort((a, b) =>
      b.length - a.length
    )[0]!;
    return { check, message, advice: findAdvice(message, help) ?? ownOrder(commonest!), reports };
  });
  const support = (point: Point) => oncePerSession(point.reports).length;
  return [
    ...Map.groupBy(points.sort((a, b) => support(b) - support(a)), (it) => it.advice?.text ?? it.message)
      .values(),
  ]
    .map((same) => ({ ...same[0]!, reports: same.flatMap((it) => it.reports) }))
    .sort((a, b) => support(b) - support(a));
}

/** `concrete` is false where the action can only quote the message. */
export function wordAction(seen: readonly Report[]): { action: string; concrete: boolean } {
  const reports = seen.slice(-SAMPLE);
  const [main, ...rest] = summarizeReports(reports) as [Point, ...Point[]];
  const tool = bySupport(reports, ({ tool }) => tool ? [tool] : [])[0]?.value ?? "the linter";
  const quote = `"${oneLine(main.message, 140)}"`;
  if (!main.advice) {
    return {
      action: `${tool.replace(/^the/, "The")} reports ${quote}, and does not say what to do.`,
      concrete: false,
    };
  }
  const points = [main, ...rest.filter((point) => point.advice && oncePerSession(point.reports).length > 1)]
    .slice(0, MAX_POINTS)
    .map(({ advice, check }, at) =>
      (at ? lowerFirst(advice!.text) : advice!.text) + (check ? ` (${check})` : "")
    );
  const all = `${points.join("; ")}.`;
  if (points.length > 1 && all.length <= MAX_TEXT) return { action: all, concrete: true };
  const { text, complete } = main.advice;
  return { action: complete ? `${text}.` : `${text} (${tool}: ${quote}).`, concrete: true };
}

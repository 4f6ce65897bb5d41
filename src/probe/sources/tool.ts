// What all sources' tools share: their arguments, their time limit and the bound on what they return.
import * as z from "zod";
import { errorMessage, Refusal } from "../../refusal.ts";
import { withDeadline } from "../../store/timers.ts";
import { clip, count } from "../../text/strings.ts";
import { parseArguments } from "../../text/tool_arguments.ts";
import type { ProbeContext } from "../context.ts";
import type { SourceTool } from "../runtime.ts";
import type { Ask } from "./endpoint.ts";

const CALL_SECONDS = 30;
export const MAX_RESULT = 12_000;
const MAX_LINE = 600;

/** A tool of Prometheus, Alertmanager or Loki. It returns lines, the most useful first. */
export interface Query<S extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: S;
  run(input: z.output<S>, ask: Ask, now: number): Promise<string[]>;
}

export const query = <S extends z.ZodObject>(definition: Query<S>): Query => definition;

/** A source's text as one line, without secrets or hidden characters. */
export function cleanLine({ redact }: ProbeContext, text: string, max = MAX_LINE): string {
  // Cut before the scan to bound its work, and again after it so that no secret is left half.
  const visible = clip(text, max + 4000).replace(/\r?\n|[\u2028\u2029]/g, "\\n")
    .replace(/(?!\t)[\p{Cc}\p{Cf}]/gu, "");
  const line = redact(visible);
  return line.length > max || text.length > max + 4000 ? `${clip(line, max)}…` : line;
}

/** As many of the lines as fit in a result. */
export function boundLines(probe: ProbeContext, lines: readonly string[], maxLine = MAX_LINE): string {
  const kept: string[] = [];
  let room = MAX_RESULT;
  for (const line of lines) {
    const clean = cleanLine(probe, line, maxLine);
    if ((room -= clean.length + 1) < 0) break;
    kept.push(clean);
  }
  const left = lines.length - kept.length;
  return [...kept, ...left ? [`[${count(left, "more line")} left out. Ask for less.]`] : []].join("\n");
}

/** The cause without any credential, and what to do if that is known. */
export function explainFailure(probe: ProbeContext, error: unknown): { detail: string; hint?: string } {
  return {
    detail: cleanLine(probe, errorMessage(error)),
    hint: error instanceof Refusal ? error.hint : undefined,
  };
}

export function describeFailure(probe: ProbeContext, error: unknown): string {
  const { detail, hint } = explainFailure(probe, error);
  return hint ? `${detail.replace(/\.$/, "")}. ${hint}` : detail;
}

/** Fails when the time is up or `signal` aborts, even if `work` does not heed the signal that it is given. */
export function waitForSource<T>(
  seconds: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new Refusal(
    "source-timeout",
    `No answer came within ${seconds} s`,
    "The source is slow or down.",
  );
  return withDeadline(seconds * 1000, late, (limited) =>
    new Promise<T>((resolve, reject) => {
      limited.onabort = () => reject(limited.reason);
      work(limited).then(resolve, reject);
    }), signal);
}

/** Gives a call its time limit, and turns a failure into a result. */
export function guardCall(probe: ProbeContext, call: SourceTool["call"]): SourceTool["call"] {
  return (input, signal) =>
    waitForSource(CALL_SECONDS, signal, (limited) => call(input, limited))
      .catch((error) => ({ text: describeFailure(probe, error), failed: true }));
}

export function toSourceTool(
  probe: ProbeContext,
  { name, description, input, run }: Query,
  connect: (signal: AbortSignal) => Ask,
): SourceTool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: "input" });
  const call = guardCall(probe, async (given, signal) => {
    // A `start` that was dropped in silence would give an answer about another time.
    const lines = await run(parseArguments(input.strict(), given), connect(signal), probe.now());
    return { text: boundLines(probe, lines), failed: false };
  });
  return { name, description, parameters, call };
}

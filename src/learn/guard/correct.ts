// The agent's own command line with a lesson's correction made. It is shown, and never run.
import type { Correction } from "../../knowledge/condition.ts";
import { patternWords } from "../../text/shell/command_pattern.ts";
import { isAssignment, programName } from "../../text/shell/wrappers.ts";
import type { Match } from "./match.ts";

/** Undefined where the correction does not fit this spelling of the command. */
export function correctLine(
  line: string,
  { command }: Match,
  { remove, add, prefix }: Correction,
): string | undefined {
  if (!command?.spans) return undefined;
  const { words, spans, start, rest } = command;
  const removed = remove ? patternWords(remove) : [];
  const isRemoved = (wanted: string, at: number) =>
    words[at] === wanted || (at === start && programName(words[at]) === wanted);
  const first = remove
    ? words.findIndex((_, at) => at >= start && removed.every((it, next) => isRemoved(it, at + next)))
    : rest;
  if (first < 0) return undefined;
  const before = first > 0 ? spans[first - 1]!.end : spans[0]!.pos;
  const [from, to] = remove ? [spans[first]!.pos, spans[first + removed.length - 1]!.end] : [before, before];
  const changed = add
    ? `${line.slice(0, from)}${remove ? "" : " "}${add}${line.slice(to)}`
    : first > start
    ? line.slice(0, before) + line.slice(to)
    : line.slice(0, from) + line.slice(to).trimStart();
  if (!prefix) return changed;
  const front = spans[isAssignment(prefix) ? 0 : start]!.pos;
  return `${changed.slice(0, front)}${prefix} ${changed.slice(front)}`;
}

// A failure whose signature recurs across sessions, and the fix that the sessions which got past it share.
import { codeSpan, type CommandReader } from "../command.ts";
import type { Session } from "../sessions.ts";
import { countSessions, evidenceBySession, type Signal, type SignalDraft } from "../signal.ts";
import { findRecovery, type Recovery } from "./attempts.ts";
import { mistakeConditions } from "./conditions.ts";
import { type Failure, findFailures, isVague } from "./failures.ts";
import { wordFix } from "./fix_lesson.ts";
import { findSharedFixes } from "./fixes.ts";
import { MIN_SESSIONS, type MistakeLesson } from "./lesson.ts";
import { type Pattern, PatternIndex, patternSchema } from "./pattern.ts";
import { wordMovedFiles, wordToolFix } from "./tool_fixes.ts";
import { wordTraps } from "./traps.ts";
import { groupByMistake, mayTeach, wordUnfixed } from "./unfixed.ts";

/** A mistake that another command fixes, and any other. */
const COMMAND_CORRECTION = "command-correction";
const RECURRING_MISTAKE = "recurring-mistake";

const MAX_OPEN_QUESTIONS = 4;

function describeFailure({ command, program, error }: Failure): string {
  return `${codeSpan(command?.text ?? program)}${error.silent ? " failed" : `: ${error.message}`}`;
}

function toDraft({ failures, notes, ...lesson }: MistakeLesson, signal: string): SignalDraft {
  const items = failures.map((it) => ({ call: it.call, note: notes?.get(it.call) ?? describeFailure(it) }));
  const pattern = { ...lesson.pattern, tool: failures[0]!.call.tool !== undefined };
  return { ...lesson, pattern, signal, minSessions: MIN_SESSIONS, evidence: evidenceBySession(items) };
}

function findLessons(
  sessions: readonly Session[],
  recoveries: ReadonlyMap<Failure, Recovery>,
  index: PatternIndex,
  parse: CommandReader,
): SignalDraft[] {
  const all = [...recoveries.keys()];
  // Each failure counts for one lesson: the first below that explains it.
  const explained = new Set<Failure["call"]>();
  const unexplained = () => all.filter(({ call }) => !explained.has(call));
  const claim = (lessons: MistakeLesson[], signal: string) => {
    for (const { failures } of lessons) for (const { call } of failures) explained.add(call);
    return lessons.map((lesson) => toDraft(lesson, signal));
  };
  const known = claim([...wordTraps(all), ...wordMovedFiles(all)], RECURRING_MISTAKE);

  const attempts = unexplained().map((it) => recoveries.get(it)).filter((it) => typeof it === "object");
  const fixes = findSharedFixes(attempts, Map.groupBy(unexplained(), ({ cause }) => cause));
  const corrections = claim(fixes.flatMap((fix) => wordFix(fix, index) ?? []), COMMAND_CORRECTION);

  const others = groupByMistake(unexplained().filter(mayTeach)).flatMap((failures) => {
    const edited = failures.filter((it) => recoveries.get(it) === "edit");
    // What an edit of the code fixes is the work itself.
    if (countSessions(edited) * 2 >= countSessions(failures)) return [];
    return failures[0]!.call.tool && wordToolFix(failures, parse) || wordUnfixed(failures, sessions, parse);
  });
  // Each open question asks for the person's time, so only the costliest are put to them.
  const open = others.filter((it) => it.needsWording).sort((a, b) => b.failures.length - a.failures.length);
  for (const it of open.slice(MAX_OPEN_QUESTIONS)) it.usefulness = Math.min(it.usefulness, 0.4);
  return [...known, ...corrections, ...claim(others, RECURRING_MISTAKE)];
}

export const recurringMistake: Signal<Pattern> = {
  names: [COMMAND_CORRECTION, RECURRING_MISTAKE],
  mistakesReinforce: true,
  patternSchema,
  conditions: mistakeConditions,
  read(sessions, parse) {
    const failures = findFailures(sessions, parse);
    const recoveries = new Map(failures.map((failure) => [failure, findRecovery(failure, parse)]));
    // A compiler's error that an edit fixed was a fault in the code, whatever it meant elsewhere.
    const mistakes = failures.filter((it) => !isVague(it) || recoveries.get(it) !== "edit");
    const index = new PatternIndex(sessions, mistakes, parse);
    return {
      drafts: findLessons(sessions, recoveries, index, parse),
      occurrences: (pattern) => index.occurrences(pattern),
    };
  },
};

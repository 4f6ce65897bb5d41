// The signature of a failed call: one scanned line of its error, by which it is known in other sessions.
import { clip } from "../../../text/strings.ts";
import type { Activity } from "../../../clients/activity.ts";
import type { CallError, TestRun } from "../event.ts";
import type { ShellRun } from "../shell/run.ts";
import { testProgram } from "../shell/programs.ts";
import { isFlag, programName, stripWrappers } from "../../../text/shell/wrappers.ts";
import { contentTexts, fileEdits } from "../tool_input.ts";
import { type ErrorLine, findErrorLine, isSummary } from "./error_line.ts";
import { withoutQuotedSource } from "./quotes.ts";
import { afterLastSummary, noTestsLine, stoppedBeforeTests } from "./tests.ts";

const MAX_REASON_CHARS = 4096;
const MIN_ECHO_CHARS = 6;
const MAX_ECHO_LINES = 200;
/** A tool's own word that it gave up, which stands in for the exit code that a pipe hid. */
const GAVE_UP = /^\W*build failed\b|\b(?:errors occurred|aborted)!$/i;

/**
 * The message without quoted source, and cut where it begins to repeat `content`: the text that the call
 * was to write or send, which errors like to echo.
 */
export function withoutEcho(message: string, content: readonly string[]): string {
  const lines = content.flatMap((text) => text.split("\n", MAX_ECHO_LINES))
    .map((line) => clip(line.trim().replace(/^["']|["']$/g, ""), 24)).filter((line) =>
      line.length >= MIN_ECHO_CHARS
    );
  const text = withoutQuotedSource(message);
  const echo = Math.min(...lines.map((line) => text.indexOf(line)).filter((at) => at >= 0));
  return echo === Infinity ? text : `${text.slice(0, echo)}…`;
}

/** The index of the command that the line is about: the one whose words it repeats, or else the last. */
function blame(commands: ShellRun["commands"], working: number, line: string, testsFailed: boolean): number {
  const said = new Set(line.split(/[^\w./@-]+/));
  const signer = /^[\w./-]+(?=: )/.exec(line)?.[0];
  const scores = commands.map((words, at) => {
    const signs = signer !== undefined && programName(stripWrappers(words)[0]) === programName(signer);
    if (at >= working) return signs ? 1 + Number(namedWord(words, line) !== undefined) : -1;
    const repeats = words.filter((word) => said.has(word) || said.has(programName(word))).length;
    if (/^(?:cd|export|kill)$/.test(words[0]!) && !said.has(words[0]!)) return -1;
    return Math.max(repeats, Number(signs)) + (testsFailed && testProgram(words) ? 0.5 : 0);
  });
  return scores.lastIndexOf(Math.max(...scores));
}

/** The word of the command that the line repeats, in whatever spelling: `--stat` as `stat`, `./pkg/...` as `pkg`. */
function namedWord(words: readonly string[], line: string): string | undefined {
  const message = line.replace(/^[\w./-]+: /, "");
  const said = message.split(/[^\w./@:*?=-]+/).map((word) => word.replace(/^-+|=.*|[:./]+$/g, ""));
  const program = words.length - stripWrappers(words).length;
  return words.findLast((word, at) => {
    const core = word.replace(/^-+|^\.\/|=.*|[./]+$/g, "");
    if (
      core === "" ||
      !said.some((it) => it === core || it === `./${core}` || word.includes("/") && it.endsWith(`/${core}`))
    ) {
      return false;
    }
    // A message uses `test` and `run` as plain words, so a program or subcommand counts only where it stands out.
    const isPlain = /^[a-z]+$/i.test(word) || (isFlag(word) && !message.includes(word));
    return !isPlain ||
      new RegExp(`["'‘\`]${core}["'’\`]|(?:^|: |-- |named )${core}(?: ?:|$)`).test(message) ||
      (at > program + 1 && !isFlag(word) && message.endsWith(` ${word}`));
  });
}

function chooseLine(run: ShellRun, test: TestRun | undefined): ErrorLine | undefined {
  // What passing tests log is no error, but a later step of the same command may still fail.
  const found = findErrorLine(test?.passed ? afterLastSummary(run.output) : run.output, run);
  const empty = test?.count === 0 && run.isWhole ? noTestsLine(run.lines) : undefined;
  if (empty && !found?.standsOut) return { line: empty, text: empty, inSource: false, standsOut: true };
  if (test?.failing && (!found?.standsOut || found.inSource)) {
    return { line: "", text: `Failed test: ${test.failing}`, inSource: true, standsOut: true };
  }
  // Tests log errors even when they pass, so where nothing shows that they failed, only a line that stands out counts as an error.
  const mayBeLogged = !run.failed && test === undefined && run.commands.some(testProgram) &&
    run.lines.length > 10;
  return mayBeLogged && !found?.standsOut ? undefined : found;
}

/** Undefined for a command that worked, as far as its exit code and its output tell. Not yet scanned. */
export function shellError(
  run: ShellRun,
  test: TestRun | undefined,
  hasFindings: boolean,
): CallError | undefined {
  const stopped = test === undefined && stoppedBeforeTests(run);
  if (run.failed === false && !stopped && test?.passed !== false && test?.count !== 0) return undefined;
  const gaveUp = !run.content && run.lines.some((line) => GAVE_UP.test(line));
  const failed = run.failed || stopped || gaveUp || (test?.passed === false && run.content !== "file");
  const found = chooseLine({ ...run, failed }, test);
  const commands = [...run.commands, ...run.filters];
  const command = commands.length > 0
    ? blame(commands, run.commands.length, found?.line ?? "", test?.passed === false)
    : undefined;
  if (!found) {
    const message = run.exitCode ? `exit code ${run.exitCode}` : "failed";
    return failed ? { message, command, inSource: hasFindings || undefined, silent: true } : undefined;
  }
  const ranTests = test?.passed === false && Boolean(test.count);
  const inSource = found.inSource || hasFindings || (ranTests && !found.standsOut) ||
    run.lines.some((line) => line.startsWith("error: could not compile"));
  return {
    message: withoutEcho(found.text, run.written),
    command,
    names: inSource || isSummary(found) || command === undefined
      ? undefined
      : namedWord(commands[command]!, found.line),
    inSource: inSource || undefined,
    silent: isSummary(found) || undefined,
  };
}

/** The error of a tool other than the shell: its first line, since the rest may quote a file. Not yet scanned. */
export function toolError({ input, output = "", blocked, routine }: Activity): CallError {
  const [line = "", ...rest] = clip(output, MAX_REASON_CHARS).trim().split(/\r?\n/);
  const sought = fileEdits(input).flatMap(({ removed }) => removed ?? []);
  const hasTabs = sought.length > 0 && [...sought, ...rest].some((text) => /^(?:\w+: )?\t/m.test(text));
  return {
    message: withoutEcho(line, contentTexts(input)),
    silent: isSummary({ text: line }) || undefined,
    blocked: blocked || undefined,
    routine: routine || undefined,
    tabs: hasTabs && /not found|not find|failed to find|0 occurrences/i.test(line) || undefined,
  };
}

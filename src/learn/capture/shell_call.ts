import { clip, collapse } from "../../text/strings.ts";
import type { Facts } from "./event.ts";
import { findDiagnostics } from "./facts/diagnostics.ts";
import { shellError, withoutEcho } from "./facts/signature.ts";
import { findTestRun } from "./facts/tests.ts";
import { ELIDED, Mask } from "./mask.ts";
import type { CallDescription, Observer } from "./observer.ts";
import type { ShellRun } from "./shell/run.ts";
import { factText, type Places, preview, redaction, SCANNED_CHARS, scrub, storedError } from "./privacy.ts";
import type { Result } from "../../clients/activity.ts";
import { outputLines, plainText, withoutSource, withoutTaskPrefix } from "./shell/output.ts";
import type { CommandLine } from "../../text/shell/parse.ts";
import {
  isFilter,
  isKeryx,
  isQuery,
  isTrivial,
  onlyViews,
  printsContent,
  printsReport,
  runsInlineCode,
} from "./shell/programs.ts";
import { contentSpans, filterShapes, stepShapes, withoutSpans, wordValues } from "./shell/shape.ts";
import { stripWrappers } from "../../text/shell/wrappers.ts";

const MAX_COMMAND_CHARS = 32 << 10;
const MAX_SUBSTITUTIONS = 100;
const MAX_SHAPE_CHARS = 400;

/**
 * The start of a command line that is too long, or nests so deeply that parsing it would be slow. What the
 * rest runs is then unknown, so none of the output is kept.
 */
export function parsedPart(command: string): string {
  return clip(command, MAX_COMMAND_CHARS).split("$(", MAX_SUBSTITUTIONS).join("$(");
}

function contentShown({ steps, readsFile }: CommandLine): ShellRun["content"] {
  const printers = steps.filter(({ words, piped, writesFile, nested }) => {
    // The `cat` of `"$(cat <<EOF ...)"` passes on text that the command line itself holds.
    const passesOn = (nested || writesFile) && words.length === 1 && words[0]!.value === "cat";
    return !passesOn && printsContent(wordValues(words), piped);
  });
  if (readsFile || printers.some(({ words }) => !isQuery(wordValues(words)))) return "file";
  return printers.length > 0 ? "answer" : undefined;
}

/** `head` and `tail` drop nothing from an output that is shorter than their limit. */
function showsAll({ steps }: CommandLine, lines: number): boolean {
  return steps.filter(({ piped }) => piped).every(({ words }) => {
    const limit = /^(?:head|tail)(?: -n ?| -)?(\d+)?$/.exec(wordValues(words).join(" "));
    return limit ? lines < Number(limit[1] ?? 10) : /^(?:tee|cat)$/.test(words[0]?.value ?? "");
  });
}

function onlyReports({ steps }: CommandLine): boolean {
  return steps.every((step) => {
    const words = wordValues(step.words);
    return step.nested || isTrivial(words) || isFilter(words) || printsReport(words);
  });
}

function mayEdit({ steps }: CommandLine): boolean {
  return steps.some(({ words, writesFile, piped }) => {
    const values = wordValues(words);
    return (!piped && runsInlineCode(values)) ||
      (writesFile ? /^(?:echo|printf|cat)\b/ : /^(?:g?sed -i|perl -\w*i|patch\b|git apply)/).test(
        values.join(" "),
      );
  });
}

/** A linter's names run words together, as in `errchkjson`, so any in lower case passes. */
export function isRuleName(rule: string, mask: Mask): boolean {
  return /^[a-z]+$/.test(rule) || mask.text(rule) === rule;
}

function readFacts(run: ShellRun, places: Places, mask: Mask): Facts {
  const clean = (text: string | undefined) => text && factText(text, places, (it) => mask.text(it));
  // `cat build.log` shows what an earlier command found, and is no run of its own.
  const isView = run.commands.every(onlyViews);
  const test = isView ? undefined : findTestRun(run);
  const diagnostics = (isView ? [] : findDiagnostics(run)).flatMap((found) => {
    const message = clean(found.rule) && isRuleName(found.rule, mask) && clean(found.message);
    const files = found.files?.flatMap((file) => clean(file) ?? []);
    return message ? [{ ...found, message, help: clean(found.help), files }] : [];
  });
  const error = shellError(run, test, diagnostics.length > 0);
  const failed = error !== undefined || (test ? !test.passed : run.failed);
  return {
    outcome: failed === undefined ? undefined : failed ? "failed" : "passed",
    test: test && { ...test, failing: clean(test.failing) },
    diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
    error: error && storedError(error, places, mask),
  };
}

/** Of a command line that holds a secret, only the programs' names are kept. */
function storedCommands(line: CommandLine, holdsSecret: boolean, places: Places, mask: Mask): string[][] {
  const maskWords = (text: string) => mask.words(text.split(" ")).join(" ");
  return stepShapes(line).map((words) => {
    const text = holdsSecret ? undefined : factText(words.join(" "), places, maskWords, MAX_SHAPE_CHARS);
    return text?.split(" ") ??
      [mask.text(/^[\w.-]{1,20}$/.exec(stripWrappers(words)[0]!)?.[0] ?? ELIDED), ELIDED];
  });
}

/** Undefined if the command line runs keryx. */
export function describeShellCall(
  command: string,
  { event, output = "", exitCode, declined, blocked, routine }: Result,
  { places, parse }: Pick<Observer, "places" | "parse">,
): CallDescription | undefined {
  const source = parsedPart(command);
  const line = parse(source);
  if (line.steps.some((step) => isKeryx(wordValues(step.words)))) return undefined;
  const spans = contentSpans(line);
  const kept = withoutSpans(source, spans);
  const mask = new Mask(scrub(kept, places));
  const keptPreview = preview(kept, places, (it) => mask.command(it));
  const inputPreview = (kept !== source && redaction(source)) || keptPreview;
  if (event === "tool-start") return { inputPreview, outputPreview: null };
  if (declined) return { inputPreview, outputPreview: "", facts: {} };

  const commands = storedCommands(line, keptPreview.startsWith("[redacted:"), places, mask);
  const filters = filterShapes(line).map((words) => mask.words(words));
  const written = spans.map(({ pos, end }) => source.slice(pos, end));
  const shape: Facts = {
    commands: commands.map((words) => words.join(" ")),
    filters: filters.length > 0 ? filters.map((words) => words.join(" ")) : undefined,
  };
  if (blocked || routine) {
    const reason = withoutEcho(collapse(clip(output, SCANNED_CHARS)), written);
    const error = storedError(
      {
        message: reason,
        command: Math.max(0, commands.findIndex(([program]) => program !== "cd")),
        ...(blocked ? { blocked: true } : { routine: true }),
      },
      places,
      mask,
    );
    return { inputPreview, outputPreview: "", facts: { ...shape, error } };
  }

  const whole = source === command;
  const text = whole ? plainText(output) : "";
  const printed = outputLines(text).map((it) => it.includes("/") ? scrub(it, places) : it);
  const run: ShellRun = {
    commands,
    filters,
    output: printed,
    lines: printed.map(withoutTaskPrefix),
    isWhole: showsAll(line, printed.length),
    failed: event === "tool-failed"
      ? true
      : exitCode === undefined || line.hidesFailure || !whole
      ? undefined
      : false,
    exitCode,
    content: contentShown(line),
    written,
  };
  const facts: Facts = { ...shape, ...readFacts(run, places, mask), mayEdit: mayEdit(line) || undefined };
  const outputPreview = run.content
    ? ""
    : onlyReports(line)
    ? preview(withoutSource(clip(text, SCANNED_CHARS)), places, (it) => mask.text(it))
    : redaction(text) ?? facts.error?.message ?? "";
  return { inputPreview, outputPreview, facts };
}

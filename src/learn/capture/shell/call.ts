import type { Result } from "../../../clients/activity.ts";
import { clip } from "../../../text/strings.ts";
import type { Facts } from "../event.ts";
import { diagnosticsIn } from "../facts/diagnostics.ts";
import { errorIn } from "../facts/errors.ts";
import { testRunIn } from "../facts/tests.ts";
import type { Description, Observer } from "../observation.ts";
import { factText, type Places, preview, redaction, SCANNED_CHARS, scrub } from "../privacy.ts";
import { messageLines, plainText, withoutSource } from "./output.ts";
import type { CommandLine } from "./parse.ts";
import {
  isFilter,
  isKeryx,
  isTrivial,
  onlyViews,
  printsContent,
  reports,
  runsInlineCode,
  unwrapped,
} from "./programs.ts";
import { ELIDED, shapesOf, valuesOf, withoutContent } from "./shape.ts";

const MAX_COMMAND_CHARS = 32 << 10;
const MAX_SUBSTITUTIONS = 100;
const MAX_SHAPE_CHARS = 400;

/** A finished shell command, as the readers of facts see it. */
export interface ShellRun {
  /** The words of each step that does work of its own. */
  commands: readonly (readonly string[])[];
  lines: readonly string[];
  /** Undefined if the exit code is unknown, or is 0 but may hide a failure. */
  failed: boolean | undefined;
  exitCode: number | undefined;
  /** Whether some of the output may be a file's content. */
  hasContent: boolean;
}

/**
 * The start of a command line that is too long, or nests so deeply that parsing it would be slow. What the
 * rest runs is then unknown, so none of the output is kept.
 */
export function parsedPart(command: string): string {
  return clip(command, MAX_COMMAND_CHARS).split("$(", MAX_SUBSTITUTIONS).join("$(");
}

function showsContent({ steps, readsFile }: CommandLine): boolean {
  return readsFile || steps.some(({ words, piped, writesFile, nested }) => {
    // The `cat` of `"$(cat <<EOF ...)"` passes on text that the command line itself holds.
    const passesOn = (nested || writesFile) && words.length === 1 && words[0]!.value === "cat";
    return !passesOn && printsContent(valuesOf(words), piped);
  });
}

function onlyReports({ steps }: CommandLine): boolean {
  return steps.every((step) => {
    const words = valuesOf(step.words);
    return step.nested || isTrivial(words) || isFilter(words) || reports(words);
  });
}

function mayEdit({ steps }: CommandLine): boolean {
  return steps.some(({ words, writesFile, piped }) => {
    const values = valuesOf(words);
    return (!piped && runsInlineCode(values)) ||
      (writesFile ? /^(?:echo|printf|cat)\b/ : /^(?:g?sed -i|perl -\w*i|patch\b|git apply)/).test(
        values.join(" "),
      );
  });
}

function factsOf(run: ShellRun, places: Places): Facts {
  const clean = (text: string | undefined) => text && factText(text, places);
  // `cat build.log` shows what an earlier command found, and is no run of its own.
  const isView = run.commands.every(onlyViews);
  const test = isView ? undefined : testRunIn(run);
  const diagnostics = (isView ? [] : diagnosticsIn(run)).flatMap((found) => {
    const message = clean(found.rule) && clean(found.message);
    return message ? [{ ...found, message, help: clean(found.help) }] : [];
  });
  const error = errorIn(run, test, diagnostics.length > 0);
  const message = clean(error?.message);
  const failed = run.failed || error !== undefined || (test ? !test.passed : run.failed);
  return {
    commands: run.commands.map((words) => words.join(" ")),
    outcome: failed === undefined ? undefined : failed ? "failed" : "passed",
    test: test && { ...test, failing: clean(test.failing) },
    diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
    error: error && message ? { ...error, message } : undefined,
  };
}

/** Of a command line that holds a secret, only the programs' names are kept. */
function storedCommands(line: CommandLine, holdsSecret: boolean, places: Places): string[][] {
  return shapesOf(line).map((words) => {
    const text = holdsSecret ? undefined : factText(words.join(" "), places, MAX_SHAPE_CHARS);
    return text?.split(" ") ?? [/^[\w.-]{1,20}$/.exec(unwrapped(words)[0]!)?.[0] ?? ELIDED, ELIDED];
  });
}

/** Undefined if the command line runs keryx. */
export function describeShellCall(
  command: string,
  { event, output = "", exitCode, declined }: Result,
  { places, parse }: Pick<Observer, "places" | "parse">,
): Description | undefined {
  const source = parsedPart(command);
  const line = parse(source);
  if (line.steps.some((step) => isKeryx(valuesOf(step.words)))) return undefined;
  const kept = withoutContent(source, line);
  const keptPreview = preview(kept, places);
  const inputPreview = (kept !== source && redaction(source)) || keptPreview;
  if (event === "tool-start") return { inputPreview, outputPreview: null };
  if (declined) return { inputPreview, outputPreview: "", facts: {} };

  const whole = source === command;
  const text = whole ? plainText(output) : "";
  const hasContent = showsContent(line);
  const run: ShellRun = {
    commands: storedCommands(line, keptPreview.startsWith("[redacted:"), places),
    lines: messageLines(text).map((it) => it.includes("/") ? scrub(it, places) : it),
    failed: event === "tool-failed"
      ? true
      : exitCode === undefined || line.hidesFailure || !whole
      ? undefined
      : false,
    exitCode,
    hasContent,
  };
  const facts: Facts = { ...factsOf(run, places), mayEdit: mayEdit(line) || undefined };
  const outputPreview = hasContent
    ? ""
    : onlyReports(line)
    ? preview(withoutSource(clip(text, SCANNED_CHARS)), places)
    : redaction(text) ?? preview(facts.error?.message ?? "", places);
  return { inputPreview, outputPreview, facts };
}

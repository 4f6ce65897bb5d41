// Finds the error that says a command was called wrongly or lacks something, as opposed to finding a fault.
import { clip } from "../../../text/strings.ts";
import type { CommandError, TestRun } from "../event.ts";
import type { ShellRun } from "../shell/call.ts";
import { isFilter, printsContent, programName, unwrapped } from "../shell/programs.ts";
import { withoutQuotedSource } from "./quotes.ts";

const r = String.raw;
const NAME = r`["'‘${"`"}]?[\w@:./=-]{1,60}["'’${"`"}]?`;
const anyOf = (...phrases: string[]) => new RegExp(phrases.join("|"), "i");

/** What is matched is what is kept, so a pattern takes a name only where it tells two errors apart. */
const CLASSES: readonly (readonly [CommandError["class"], RegExp])[] = [
  [
    "missing-program",
    anyOf("command not found", r`(?<=^\S*sh: (?:\d+: )?\S+: )not found$`, "is not recognized as an internal"),
  ],
  [
    "usage",
    anyOf(
      r`(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such) (?:shorthand |compiler )?(?:flag|option|switch|arguments?|(?:sub)?command|task)\b`,
      r`(?:option|flag|argument) \S+ (?:was|has been|is) (?:replaced|removed|renamed|no longer)`,
      r`does not contain recipe|unknown JSON field|specify which \w+|task \S+ is ambiguous|invalid command code|unterminated substitute \w+|unknown revision|(?:command|task) \S+ not found`,
      "flag provided but not defined|missing script|no rule to make target|no task \\S+ found|task not found",
      r`is not a \w+ command|arguments are required|required (?:flag|option|argument)|missing required|requires (?:an argument|a value)`,
    ),
  ],
  [
    "nothing-selected",
    anyOf(
      "build constraints exclude all Go files|matched no packages|no (?:tests?|test files) found|no tests ran",
    ),
  ],
  [
    "environment",
    anyOf(
      r`(?:no module named|cannot find (?:module|package)|cannot load such file --|could not find gem) ${NAME}`,
      r`[A-Z][A-Z_]{3,40} (?:is not set|must be set|is required)`,
      r`failed to push some refs|has no upstream branch|not a git repository|divergent branches|would be overwritten`,
      r`updates to go\.mod needed|missing go\.sum entry|go\.mod file not found|inconsistent vendoring`,
      r`externally-managed-environment|ERESOLVE|ERR_PNPM_\w+|EADDRINUSE|address already in use|ECONNREFUSED`,
      r`connection refused|permission denied|cannot connect to the docker daemon|heap out of memory|not trusted`,
      r`could not find .?Cargo\.toml.?|could not read package\.json|no configuration file provided|migrations are pending`,
      r`is not a TTY|code style issues|would reformat|ECONNRESET|ETIMEDOUT|EAI_AGAIN`,
      r`requires \w+ access|HTTP [45]\d\d|returned error: [45]\d\d`,
    ),
  ],
  ["missing-path", anyOf("no such file or directory|file or directory not found|can't open file")],
  ["usage", /^usage(?=: \S)/i],
];

/** `TypeError: text`, `npm error text`, or pytest's `E   Name: text`, also inside a frame. */
const ANY_ERROR = new RegExp(
  r`^(?:[│>] )?(?:E {3}[\w.]+:|[\w .-]{0,30}(?:error|fatal|exception|panic)(?: ?\[\w+\])?:|(?:[a-z]+ )?(?:error|fatal)) +(?<text>\S.{7,})`,
  "i",
);

const SHORT_ERROR = /^(?:\S+:\d+:(?:in \S+)? |\S{1,20}[:：] ?)?(?<text>\p{L}.{7,})/u;

/** A task runner's last word, which tells nothing of why. */
const ONLY_FAILED =
  /^(?:\S+ ){0,3}failed\b\W*$|exit(?:ed with)? (?:code|status)|\] Error \d|^BUILD FAIL|^[A-Z]*\s?(?:code|path|errno) /i;

interface Match {
  kind: CommandError["class"];
  message: string;
  line: string;
}

/** The index of the command that the line is about: the one whose words it repeats, or else the last. */
function blame(commands: ShellRun["commands"], line: string): number {
  const said = new Set(line.split(/[^\w./@-]+/));
  const scores = commands.map((words) =>
    words.filter((word) => said.has(word) || said.has(programName(word))).length
  );
  return scores.lastIndexOf(Math.max(...scores));
}

/** The argument that the line repeats, in whatever spelling: `--stat` as `stat`, `./pkg/...` as `pkg`. */
function namedArgument(words: readonly string[], line: string): string | undefined {
  const said = line.split(/[^\w./@:-]+/).map((word) => word.replace(/^-+|[:./]+$/g, ""));
  return words.slice(1).findLast((word, at) => {
    const core = word.replace(/^-+|^\.\/|=.*|[./]+$/g, "");
    const isPath = word.includes("/");
    return core !== "" && (at > 0 || /^-|\//.test(word)) &&
      said.some((it) => it === core || (isPath && it.endsWith(`/${core}`)));
  });
}

/** Under a command that prints content, only a line that a program signs can be its own error. */
function isOwnLine(line: string, { commands, hasContent, failed }: ShellRun): boolean {
  const signer = programName(/^(?:usage: )?([\w./-]+)[: ]/.exec(line)?.[1]);
  const isStep = commands.some((words) => programName(unwrapped(words)[0]) === signer);
  if (!isStep && isFilter([signer])) return false;
  return !hasContent || failed === true || (isStep && line.startsWith(`${signer}: `));
}

function classify(lines: readonly string[], allowed: (kind: Match["kind"]) => boolean): Match | undefined {
  for (const [kind, pattern] of CLASSES) {
    for (const line of allowed(kind) ? lines : []) {
      const message = pattern.exec(line)?.[0];
      if (message) return { kind, message, line };
    }
  }
}

/** A program that fails and prints a line or two has printed its error, in whatever language. */
function anyError(lines: readonly string[], failed: boolean | undefined): Match | undefined {
  for (const line of lines) {
    const text = (ANY_ERROR.exec(line) ?? (failed && lines.length <= 2 ? SHORT_ERROR.exec(line) : null))
      ?.groups?.text;
    if (!text || ONLY_FAILED.test(text)) continue;
    // `KeyError: 'HOME'` says too little without its first word.
    const whole = /^\P{ASCII}|(?: \S+){3}/u.test(text) ? text : line.replace(/^(?:E {3}|[│>] )/, "");
    const general = withoutQuotedSource(whole.replace(/(?<=[\w"'`])\. .*/, ""))
      .replace(/(?<!\S)(?:`…`\S*|[!-~]*[/\d][!-~]*)/g, "…").replace(/…(?: …)+/g, "…");
    const message = clip(general, 100).replace(
      general.length > 100 ? / \S*$/ : /^… |(?::| in| of| to| at| for)? …$|[.:]$/g,
      "",
    );
    return { kind: "other", message, line };
  }
}

export function errorIn(
  run: ShellRun,
  test: TestRun | undefined,
  hasDiagnostics: boolean,
): CommandError | undefined {
  const { commands, failed } = run;
  const quiet = run.lines.length <= 5;
  if (commands.length === 0 || (test?.passed && !quiet) || (failed === false && (!quiet || run.hasContent))) {
    return undefined;
  }
  // A program that complains and stops says so first or last. Tests and linters quote all kinds of errors.
  const ends = run.lines.length > 80 ? [...run.lines.slice(0, 40), ...run.lines.slice(-40)] : run.lines;
  const lines = ends.filter((line) => line !== "" && (failed === false || isOwnLine(line, run)));
  const foundFaults = hasDiagnostics || test?.failing !== undefined;
  // The shell says so in the user's language, but its exit code is the same in all.
  const unknownProgram: Match | undefined = run.exitCode === 127 && lines.length <= 2
    ? { kind: "missing-program", message: "command not found", line: lines[0] ?? "" }
    : undefined;
  const found = classify(
    lines,
    (kind) => failed === false ? kind === "nothing-selected" : !foundFaults || kind === "environment",
  ) ?? unknownProgram ??
    (failed !== false && !foundFaults && !run.hasContent ? anyError(lines, failed) : undefined);
  if (!found) return undefined;
  const command = blame(commands, found.line);
  // A file that is not where the agent looked for it teaches nothing.
  if (found.kind === "missing-path" && printsContent(commands[command]!)) return undefined;
  return {
    class: found.kind,
    message: found.message,
    command,
    names: namedArgument(commands[command]!, found.line),
  };
}

// The flags that give a lesson a condition and a mode.
import { type Condition, type Guard, guardFields, type Mode, MODES } from "../../knowledge/condition.ts";
import { UsageError } from "../../refusal.ts";
import type { Roots } from "../../store/roots.ts";
import { collapse } from "../../text/strings.ts";

export const guardFlags = {
  command: { brief: "Act when the agent runs a command with these words", placeholder: "words" },
  unless: { brief: "But not if the command also has these words", placeholder: "words" },
  path: { brief: "Act on a file that matches, or with --command on an argument", placeholder: "glob" },
  error: { brief: "Act when a call fails with this text", placeholder: "text" },
  mode: { brief: "remind (the default), stop the call once, or always block it", values: MODES },
} as const;

type Part = "command" | "unless" | "path" | "error";
export type GuardInput = Record<Part, string | undefined> & { mode: Mode | undefined };

const PARTS = { command: "commands", unless: "unless", path: "paths", error: "errors" } as const;

/** The words of one command, without quotes. A pattern's words hold no space, so `*` stands for one in quotes. */
function commandWords(flag: Part, text: string): string {
  if (/(?:^| )(?:&&|\|\|?|;|[<>]+)(?: |$)|; /.test(text)) {
    throw new UsageError(
      `--${flag} takes the words of one command`,
      'Leave out operators: --command "git push".',
    );
  }
  return text.replace(/(?<![^\s=])(["'])(.+?)\1(?!\S)/g, (_, _quote, word) => word.replaceAll(" ", "*"));
}

/** As the guard sees a file: with forward slashes, and from the project's top if it lies in the project. */
function pathGlob(typed: string, roots: Roots, isArgument: boolean): string {
  const isWindowsPath = !typed.includes("/") && /\\[\w*]/.test(typed);
  const glob = isWindowsPath ? typed.replaceAll("\\", "/") : typed;
  // A file tool is given a full path, but a command's argument keeps its `~`.
  const full = glob.startsWith("~/") && !isArgument ? roots.home + glob.slice(1) : glob;
  return roots.initialised && full.startsWith(`${roots.project}/`)
    ? `.${full.slice(roots.project.length)}`
    : full;
}

/** A flag replaces its part of the present condition, and an empty value takes that part away. */
export function applyGuardFlags(input: GuardInput, present: Guard, roots: Roots): Guard {
  const condition: Condition = { ...present.condition };
  for (const flag of Object.keys(PARTS) as Part[]) {
    if (input[flag] === undefined) continue;
    const text = collapse(input[flag]);
    if (text === "") delete condition[PARTS[flag]];
    else if (flag === "path") condition.paths = [pathGlob(text, roots, condition.commands !== undefined)];
    else condition[PARTS[flag]] = [flag === "error" ? text : commandWords(flag, text)];
    // They were made for the command that is being replaced.
    if (flag === "command") {
      delete condition.correction;
      delete condition.unless;
    }
  }
  const { commands, unless, paths, errors } = condition;
  if (unless && !commands) throw new UsageError("--unless needs a command", "Add --command <words>.");
  if (paths?.some((glob) => glob.startsWith("!"))) {
    throw new UsageError("--path takes no negated glob", "Name the files that the lesson is about.");
  }
  if (commands ?? paths ?? errors) return guardFields({ condition, mode: input.mode ?? present.mode });
  if (input.mode === undefined || input.mode === "remind") return guardFields({});
  throw new UsageError(`--mode ${input.mode} needs a condition`, "Add --command <words> or --path <glob>.");
}

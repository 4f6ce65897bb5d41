// Whether a lesson's condition holds for a call. Pure, and no zod: the guard hook loads this.
import type picomatch from "picomatch/posix.js";
import type { Condition } from "../../knowledge/condition.ts";
import {
  hasWords,
  matchPattern,
  mayMatchPattern,
  type PatternMatch,
  patternWords,
} from "../../text/shell/command_pattern.ts";
import type { Word } from "../../text/shell/parse.ts";
import { programName } from "../../text/shell/wrappers.ts";
import { fitsTemplate, GAP } from "../../text/template.ts";

/** One command of a command line. */
export interface SimpleCommand {
  /** Its variables, its program and its arguments. */
  words: readonly string[];
  /** Where they stand in the line. Absent for a stored command, and for one inside `sh -c`. */
  spans?: readonly Word[];
}

export interface CallResult {
  /** What it printed, as errors are compared. */
  output: string;
  /** `unknown` where a pipe may have hidden a failure. */
  outcome: "passed" | "failed" | "unknown";
}

export function toResult(output: string, outcome: CallResult["outcome"]): CallResult {
  return { output: output.toLowerCase().replace(/[^\S\n]+/g, " ").replaceAll('"', "'"), outcome };
}

/** A tool call, as a condition sees it. */
export interface Call {
  /** The text of a shell call. */
  line?: string;
  /** The files of a file tool, relative to the project where they are in it. */
  files: readonly string[];
  edits: boolean;
  /** Once it has run. */
  result?: CallResult;
  /** Makes a command's argument relative to the project. */
  locate?(argument: string): string;
}

/** With what takes a library, which the hook loads only for a call that a lesson may concern. */
export interface ParsedCall extends Call {
  commands: readonly SimpleCommand[];
  compileGlob: typeof picomatch;
}

export interface Match {
  /** The command that matched, if the condition names one. */
  command?: SimpleCommand & PatternMatch;
}

/** A glob without a slash holds in any folder, and a folder stands for all below it, as in `.gitignore`. */
export function expandGlob(glob: string): string[] {
  const bare = glob.replace(/\/+$/, "");
  const anchored = bare.includes("/") ? bare.replace(/^\.\//, "") : `**/${bare}`;
  return anchored.endsWith("/**") ? [anchored] : [anchored, `${anchored}/**`];
}

export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!|+@\\]/g, "\\$&");
}

/** Whether the path has the glob's literal parts. Compiling hundreds of globs would be most of the hook's time. */
function mayFitGlob(glob: string, path: string): boolean {
  return glob.replace(/[{[(!\\|].*/, "").split(/[*?/]+/).every((part) => part === "." || path.includes(part));
}

function matchesPath(
  globs: readonly string[],
  paths: readonly string[],
  { compileGlob }: ParsedCall,
): boolean {
  return globs.some((glob) => {
    const near = paths.filter((path) => mayFitGlob(glob, path));
    const fits = near.length > 0 && compileGlob(expandGlob(glob), { dot: true });
    // A leading slash means the project's top, unless the path lies outside the project.
    return fits && near.some((path) => fits(path) || (glob.startsWith("/") && fits(`/${path}`)));
  });
}

function matchesError({ errors, commands }: Condition, { result }: Call): boolean {
  if (!errors) return true;
  // Some commands complain and exit 0. But with no command to go by, the output might merely quote the error.
  if (!result || (result.outcome === "passed" && !commands)) return false;
  const { output, outcome } = result;
  return errors.some((error) => {
    if (error === GAP) return outcome === "failed";
    const fits = (text: string) => fitsTemplate(text, error.toLowerCase());
    return fits(output) && output.split("\n").some(fits);
  });
}

/** False only if the condition cannot hold. Needs no parsing. */
export function mayMatch(condition: Condition, call: Call): boolean {
  const { commands, paths } = condition;
  const { line, files } = call;
  const isAbout = commands
    ? line !== undefined && commands.some((pattern) => mayMatchPattern(pattern, line))
    : !paths || paths.some((glob) => files.some((file) => mayFitGlob(glob, file)));
  return isAbout && matchesError(condition, call);
}

/** A lesson against `pytest` that advises `uv run pytest` or `.venv/bin/pytest` must not catch its own advice. */
function isAdvised({ words, start }: SimpleCommand & PatternMatch, pattern: string, advice: string): boolean {
  const program = words[start]!;
  if (program.includes("/") && !pattern.includes("/") && advice.includes(program)) return true;
  const wrapper = words.slice(0, start).filter((word) => !/^\w+=/.test(word));
  if (wrapper.length === 0) return false;
  const named = wrapper.length > 1 ? wrapper.slice(0, 2) : [...wrapper, program];
  return advice.includes(named.join(" ")) || advice.includes(`\`${wrapper[0]}\``);
}

/** `advice` is the lesson's action. */
export function matchCondition(
  condition: Condition,
  call: ParsedCall,
  advice: string,
): Match | undefined {
  if (!mayMatch(condition, call)) return undefined;
  const { commands: patterns, unless = [], paths } = condition;
  if (!patterns) return !paths || matchesPath(paths, call.files, call) ? {} : undefined;
  for (const candidate of call.commands) {
    for (const pattern of patterns) {
      const found = matchPattern(pattern, candidate.words);
      if (!found) continue;
      const command = { ...candidate, ...found };
      const { words, start } = command;
      if (unless.some((entry) => hasWords(patternWords(entry), words, programName(words[start])))) continue;
      if (paths && !matchesPath(paths, words.slice(start + 1).map((it) => call.locate?.(it) ?? it), call)) {
        continue;
      }
      if (condition.errors || !isAdvised(command, pattern, advice)) return { command };
    }
  }
}

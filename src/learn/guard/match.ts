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
import { fitsTemplate } from "../../text/template.ts";

/** One command of a command line. */
export interface SimpleCommand {
  /** Its variables, its program and its arguments. */
  words: readonly string[];
  /** Where they stand in the line. Absent for a stored command, and for one inside `sh -c`. */
  spans?: readonly Word[];
}

/** A tool call, as a condition sees it. */
export interface Call {
  /** The text of a shell call. */
  line?: string;
  /** The files of a file tool, relative to the project where they are in it. */
  files: readonly string[];
  edits: boolean;
  /** Once it has run: what it printed, and whether it is known to have worked. */
  result?: { output: string; passed: boolean };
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
  // A pipe can hide a failure. But without a command to go by, any output might merely quote the error.
  if (!result || (result.passed && !commands)) return false;
  const lines = result.output.toLowerCase().replace(/[^\S\n]+/g, " ").split("\n");
  return errors.some((error) => lines.some((line) => fitsTemplate(line, error.toLowerCase())));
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

/** A lesson against `pytest` that advises `uv run pytest` must not catch its own advice. */
function isAdvised({ words, start }: SimpleCommand & PatternMatch, advice: string): boolean {
  const wrapper = words.slice(0, start).filter((word) => !/^\w+=/.test(word));
  if (wrapper.length === 0) return false;
  const named = wrapper.length > 1 ? wrapper.slice(0, 2) : [...wrapper, words[start]];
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
      if (!isAdvised(command, advice)) return { command };
    }
  }
}

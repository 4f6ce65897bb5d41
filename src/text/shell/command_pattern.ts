// Matches a few words, such as `git push --force`, against one parsed command.
import { isAssignment, isFlag, programName, programStarts } from "./wrappers.ts";

/** Long options that take a value and may stand before the subcommand. */
const TAKES_VALUE =
  /^(?:-\w|--(?:filter|prefix|dir|directory|cwd|workspace|namespace|context|profile|project|region|repo))$/;
/** Programs whose long options have one dash, so that `-name` is not four flags. */
const ONE_DASH = /^(?:find|go|java|javac|gcc|clang|ffmpeg|terraform|xcodebuild|swift|openssl|pwsh)$/;
const SUBCOMMAND = /^[A-Za-z][\w:-]*$/;

export function patternWords(pattern: string): string[] {
  return pattern.trim().split(/\s+/);
}

/** `*` in the pattern stands for any characters, and `<id>` for one segment of a path. */
function fitsWord(pattern: string, word: string): boolean {
  if (pattern.includes("<id>")) {
    const [wanted, segments] = [pattern.split("/"), word.split("/")];
    const compared = wanted[0] === "*" ? segments.slice(-wanted.length) : segments;
    return compared.length === wanted.length &&
      wanted.every((it, at) => it === "<id>" || fitsWord(it.replaceAll("<id>", "*"), compared[at]!));
  }
  if (!pattern.includes("*")) return pattern === word;
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop()!;
  let at = first.length;
  return word.startsWith(first) && pieces.every((piece) => {
    const found = word.indexOf(piece, at);
    at = found + piece.length;
    return found >= 0;
  }) && word.slice(at).endsWith(last);
}

function barePath(word: string): string {
  return word.replace(/^\.\/(?=\w)/, "").replace(/(?<=\w)\/(?:\.\.\.)?$/, "");
}

/** The word, and its parts if it is `--flag=value`, a list with commas or an address with a query. */
function spellings(word: string): string[] {
  const parts = isFlag(word) ? word.split(/[=,]/) : word.includes("/") ? word.split("?", 1) : word.split(",");
  return [word, ...parts].map(barePath);
}

/** Whether the word is the one that the pattern names, in any of its spellings. */
export function isWord(pattern: string, word: string): boolean {
  return spellings(word).some((it) => fitsWord(barePath(pattern), it));
}

/** Whether `words` hold each of `wanted`, in any order. `-rf` is also found as `-fr` and as `-r -f`. */
export function hasWords(wanted: readonly string[], words: readonly string[], program: string): boolean {
  const letters = ONE_DASH.test(program)
    ? ""
    : words.filter((word) => /^-[A-Za-z]{1,5}$/.test(word)).join("");
  const has = (pattern: string) =>
    words.some((word) => isWord(pattern, word)) ||
    (/^-[A-Za-z]{1,3}$/.test(pattern) && [...pattern].every((letter) => letters.includes(letter)));
  return wanted.every((pattern) => has(pattern) || (/^-.*=./.test(pattern) && pattern.split("=").every(has)));
}

/** The index after the subcommand, if it is the next operand. Options and their values may come first. */
function afterSubcommand(name: string, words: readonly string[], from: number): number | undefined {
  for (let at = from; at < words.length; at++) {
    const [word, before] = [words[at]!, words[at - 1]!];
    if (word === name) return at + 1;
    const isValue = TAKES_VALUE.test(before) || (/^-[^=]*$/.test(before) && !SUBCOMMAND.test(word));
    if (!/^[-+]/.test(word) && !isValue) return undefined;
  }
}

function isProgram(pattern: string, word: string): boolean {
  return pattern.includes("/")
    ? `/${word}`.endsWith(`/${barePath(pattern)}`)
    : fitsWord(programName(pattern), programName(word));
}

function splitPattern(pattern: string) {
  const all = patternWords(pattern);
  const variables = all.slice(0, Math.max(0, all.findIndex((word) => !isAssignment(word))));
  const [program = "", ...args] = all.slice(variables.length);
  const firstOther = args.findIndex((word) => !SUBCOMMAND.test(word));
  const subcommands = firstOther < 0 ? args : args.slice(0, firstOther);
  return { variables, program, args, subcommands };
}

export interface PatternMatch {
  /** The index of the program. Any words before it are its wrappers. */
  start: number;
  /** The index after its last subcommand that the pattern names. */
  rest: number;
}

/** Where the command runs what the pattern names, itself or behind wrappers. `words` may begin with variables. */
export function matchPattern(pattern: string, words: readonly string[]): PatternMatch | undefined {
  const { variables, program, args, subcommands } = splitPattern(pattern);
  for (const start of programStarts(words)) {
    if (!isProgram(program, words[start]!)) continue;
    // `command -v npm` only looks the program up.
    if (words[start - 2] === "command" && /^-[vV]$/.test(words[start - 1]!)) continue;
    let rest: number | undefined = start + 1;
    for (const name of subcommands) rest &&= afterSubcommand(name, words, rest);
    if (
      rest !== undefined && hasWords(variables, words.slice(0, start), program) &&
      hasWords(args.slice(subcommands.length), words.slice(start + 1), programName(program))
    ) return { start, rest };
  }
}

/** The program and its subcommands, which the text of a matching command holds in this order. */
export function requiredWords(pattern: string): string[] {
  const { program, subcommands } = splitPattern(pattern);
  return [programName(program).replaceAll("<id>", "*"), ...subcommands];
}

/** False only if no command in this text can match. Far cheaper than parsing it. */
export function mayMatchPattern(pattern: string, source: string): boolean {
  const [program = "", subcommand = ""] = patternWords(pattern);
  if (isAssignment(program) || program.includes("*")) return true;
  return source.includes(programName(program)) &&
    (!SUBCOMMAND.test(subcommand) || source.includes(subcommand));
}

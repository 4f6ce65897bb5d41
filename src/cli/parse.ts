// Parses the words after a command's name, by its declared arguments and flags.
import { UsageError } from "../refusal.ts";
import { findNearest } from "../text/similarity.ts";
import { type Flag, kebab, type ParsedInput, type Spec } from "./command.ts";

/** Other words that start with a dash, such as `-`, `-1` or `- an item`, are values. */
const LONG_FLAG = /^--([a-z][\w.-]+)(?:=(.+))?$/i;
const SHORT_FLAG = /^-([a-z])(?:[a-z]*|=.+)$/i;
const HELP = /^(?:-h|-H|--help|--help-all|--helpAll)$/;

/** Only ever seen in this file, where it becomes a `UsageError`. */
class Problem extends Error {}

function suggest(word: string, choices: readonly string[], show: (choice: string) => string): string {
  const nearest = findNearest(word, choices);
  return nearest === undefined ? "" : `, did you mean ${show(nearest)}?`;
}

function findFlag(name: string, flags: Readonly<Record<string, Flag>>): string {
  const key = name.replace(/-./g, (pair) => pair[1]!.toUpperCase());
  if (Object.hasOwn(flags, key)) return key;
  const names = Object.keys(flags).map(kebab);
  throw new Problem(`No flag registered for --${name}${suggest(name, names, (near) => `--${near}`)}`);
}

const isList = ({ kind }: Flag) => kind === "list" || kind === "repeat";

/** Sorts the words into the texts given for each flag, and the arguments. */
function splitWords({ flags = {} }: Spec, words: readonly string[]) {
  const given = new Map<string, string[]>();
  const positional: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (word === "--") return { given, positional: [...positional, ...words.slice(at + 1)] };
    if (SHORT_FLAG.test(word)) throw new Problem(`No alias registered for ${word.slice(0, 2)}`);
    const [, name, attached] = LONG_FLAG.exec(word) ?? [];
    if (name === undefined) {
      positional.push(word);
      continue;
    }
    const key = findFlag(name, flags);
    const flag = flags[key]!;
    const next = words[at + 1] ?? "--";
    const isValue = next !== "--" && !LONG_FLAG.test(next) && !SHORT_FLAG.test(next);
    const text = attached ?? (flag.kind === "boolean" ? "true" : isValue ? words[++at] : flag.bare);
    if (text === undefined) {
      const other = LONG_FLAG.exec(next)?.[1];
      const instead = other ? ` but encountered --${kebab(findFlag(other, flags))} instead` : "";
      throw new Problem(`Expected input for flag --${kebab(key)}${instead}`);
    }
    const earlier = given.get(key) ?? [];
    if (earlier.length > 0 && !isList(flag)) {
      throw new Problem(
        `Too many arguments for --${kebab(key)}, encountered "${text}" after "${earlier[0]}"`,
      );
    }
    given.set(key, [...earlier, ...flag.kind === "list" ? text.split(",") : [text || (flag.bare ?? "")]]);
  }
  return { given, positional };
}

function parseValue(
  key: string,
  { kind, values, aliases = {} }: Flag,
  text: string,
): string | number | boolean {
  const failure = (cause: string) => new Problem(`Failed to parse "${text}" for ${kebab(key)}: ${cause}`);
  if (Object.hasOwn(aliases, text)) return aliases[text]!;
  if (values && !values.includes(text)) {
    const near = suggest(text, values, (value) => `"${value}"`);
    throw new Problem(`Expected "${text}" to be one of (${values.join("|")})${near}`);
  }
  if (kind === "number") {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    throw failure("expected a whole number");
  }
  if (kind !== "boolean") return text;
  if (/^(?:true|t|yes|y|on|1)$/i.test(text)) return true;
  if (/^(?:false|f|no|n|off|0)$/i.test(text)) return false;
  throw failure(`Cannot convert ${text} to a boolean`);
}

function parseInput(spec: Spec, words: readonly string[], lenient: boolean): ParsedInput {
  const { given, positional } = splitWords(spec, words);
  const args = Object.entries(spec.args ?? {});
  if (positional.length > args.length && !args.at(-1)?.[1].variadic) {
    throw new Problem(
      `Too many arguments, expected ${args.length} but encountered "${positional[args.length]}"`,
    );
  }
  const input: Record<string, unknown> = {};
  const missing: string[] = [];
  for (const [at, [key, { variadic, optional }]] of args.entries()) {
    input[key] = variadic ? positional.slice(at) : positional[at];
    if (optional || at < positional.length) continue;
    missing.push(
      variadic
        ? `Expected at least 1 argument(s) for ${kebab(key)} but found none`
        : `Expected argument for ${kebab(key)}`,
    );
  }
  for (const [key, flag] of Object.entries(spec.flags ?? {})) {
    const values = given.get(key)?.map((text) => parseValue(key, flag, text));
    if (!values && flag.required) missing.push(`Expected input for flag --${kebab(key)}`);
    input[key] = isList(flag)
      ? values ?? []
      : values?.[0] ?? (flag.kind === "boolean" ? false : flag.default);
  }
  if (missing.length > 0 && !lenient) throw new Problem(missing.join("\n"));
  return input;
}

/**
 * The input, or undefined if the words ask for help. `lenient` lets required flags and arguments be missing,
 * for `keryx permissions`.
 */
export function parseWords(spec: Spec, words: readonly string[], lenient = false): ParsedInput | undefined {
  if (words.find((word) => word === "--" || HELP.test(word))?.match(HELP)) return undefined;
  try {
    return parseInput(spec, words, lenient);
  } catch (error) {
    throw error instanceof Problem
      ? new UsageError(error.message, `See \`keryx ${spec.name} --help\`.`)
      : error;
  }
}

import { UsageError } from "../refusal.ts";
import type { Command, ParsedInput } from "./command.ts";
import { GROUPS, loadGroup } from "./groups.ts";
import { commandHelp, groupHelp, topHelp, unknownCommand } from "./help.ts";
import { parseWords } from "./parse.ts";

export interface Invocation {
  command: Command;
  input: ParsedInput;
  /** Where to run it, if not in the working folder. */
  folder?: string;
}

export type Routed = Invocation | { help: string };

export function isHelpFlag(word: string | undefined): boolean {
  return word === "--help" || word === "-h";
}

/** Finds the command with the longest name that the words begin with, and parses the rest for it. */
export async function route(words: readonly string[], lenient = false): Promise<Routed> {
  const [first = "--help"] = words;
  if (isHelpFlag(first)) return { help: topHelp() };
  if (!GROUPS.has(first)) {
    throw unknownCommand([], first, [...GROUPS.keys(), "permissions"]);
  }

  let candidates = await loadGroup(first);
  let depth = 1;
  const nextWord = (command: Command) => command.name.split(" ")[depth];
  while (words[depth] !== undefined && candidates.some((command) => nextWord(command) === words[depth])) {
    candidates = candidates.filter((command) => nextWord(command) === words[depth]);
    depth++;
  }

  const command = candidates.find((candidate) => nextWord(candidate) === undefined);
  if (command) {
    const input = parseWords(command, words.slice(depth), lenient);
    return input ? { command, input } : { help: commandHelp(command) };
  }
  const known = words.slice(0, depth);
  const stray = words[depth];
  if (isHelpFlag(stray) || (stray === undefined && !lenient)) {
    return { help: groupHelp(known, candidates) };
  }
  const choices = [...new Set(candidates.map((candidate) => nextWord(candidate)!))];
  if (stray !== undefined) throw unknownCommand(known, stray, choices);
  throw new UsageError(
    `\`keryx ${known.join(" ")}\` is a group of commands`,
    `Add one of: ${choices.join(", ")}.`,
  );
}

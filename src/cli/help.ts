import { UsageError } from "../refusal.ts";
import { bold } from "../terminal/output.ts";
import { wrapLines } from "../terminal/wrap.ts";
import { findNearest } from "../text/similarity.ts";
import { json, type Spec } from "./command.ts";
import { describeParameters, usageLine } from "./describe.ts";
import { GROUPS } from "./groups.ts";

/** The launcher answers this command itself, so it is in no group and has no grant. */
export const PERMISSIONS: Spec = {
  name: "permissions",
  brief: "Show what a command may read, write, reach and run",
  details: "Give the command's own arguments too, since a path that you name is part of its grant.",
  examples: ["keryx permissions learn extract", "keryx permissions bundle verify house.tar.gz --json"],
  args: { command: { brief: "A command with its own arguments", variadic: true } },
  flags: { json },
};

const WIDTH = 80;

/** Names beside their meanings, which fold into their own column. */
function table(rows: readonly (readonly [string, string])[]): string {
  const indent = Math.max(...rows.map(([name]) => name.length)) + 4;
  return rows.map(([name, meaning]) =>
    `  ${name}`.padEnd(indent) + wrapLines(meaning, WIDTH - indent).join(`\n${" ".repeat(indent)}`)
  ).join("\n");
}

function page(
  usage: string,
  about: string,
  title: string,
  rows: [string, string][],
  examples: readonly string[],
): string {
  return [
    wrapLines(about, WIDTH).join("\n"),
    `${bold("USAGE")}\n  ${wrapLines(usage, WIDTH - 4).join("\n    ")}`,
    ...rows.length ? [`${bold(title)}\n${table(rows)}`] : [],
    `${bold("EXAMPLES")}\n${examples.map((example) => `  ${example}`).join("\n")}`,
  ].join("\n\n");
}

export function topHelp(): string {
  return page(
    "keryx <command> [--help]",
    "keryx turns coding-agent sessions into reviewed knowledge, and puts it in front of the next agent.",
    "COMMANDS",
    [...GROUPS.values(), PERMISSIONS].map(({ name, brief }) => [name, brief]),
    ["keryx init", "keryx learn import --from claude", "keryx learn review", "keryx --version"],
  );
}

/** Help for the words that several commands begin with. */
export function groupHelp(words: readonly string[], commands: readonly Spec[]): string {
  const prefix = words.join(" ");
  return page(
    `keryx ${prefix} <command> [--help]`,
    `${GROUPS.get(words[0]!)!.brief}.`,
    "COMMANDS",
    commands.map(({ name, brief }) => [name.slice(prefix.length + 1), brief]),
    commands.slice(0, 3).map((command) => command.examples[0]),
  );
}

export function commandHelp(spec: Spec): string {
  const about = [`${spec.brief}.`, spec.details].filter(Boolean).join("\n\n");
  return page(usageLine(spec), about, "ARGUMENTS AND FLAGS", describeParameters(spec), spec.examples);
}

export function unknownCommand(
  known: readonly string[],
  word: string,
  choices: readonly string[],
): UsageError {
  const prefix = ["keryx", ...known].join(" ");
  const nearest = findNearest(word, choices);
  return new UsageError(
    `\`${prefix} ${word}\` is not a command`,
    `${nearest ? `Did you mean \`${prefix} ${nearest}\`? ` : ""}See \`${prefix} --help\`.`,
  );
}

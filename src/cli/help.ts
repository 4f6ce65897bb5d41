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

/** The headings of `keryx --help`, with their first words. One that is in none goes under OTHER. */
const JOBS: Readonly<Record<string, readonly string[]>> = {
  "EVERY DAY": ["remember", "inbox", "status"],
  "SET UP": ["init", "integrations", "update", "doctor"],
  "LEARN AND RECALL": ["learn", "memory", "review", "health", "serve-mcp"],
  "PIN SOURCES": ["add", "sync", "outdated", "remove"],
  "SHARE AND CHECK KNOWLEDGE": ["bundle", "adopt", "skills", "agents", "security"],
  "BRIEF AND RUN AGENTS": ["workspace", "session", "shell", "harness", "hooks", "probe"],
};

type Row = readonly [name: string, meaning: string];

/** Names beside their meanings, which fold into one column for all the sections. */
function tables(sections: Readonly<Record<string, readonly Row[]>>): string[] {
  const indent = Math.max(...Object.values(sections).flat().map(([name]) => name.length)) + 4;
  const line = ([name, meaning]: Row) =>
    `  ${name}`.padEnd(indent) + wrapLines(meaning, WIDTH - indent).join(`\n${" ".repeat(indent)}`);
  return Object.entries(sections).filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => [bold(title), ...rows.map(line)].join("\n"));
}

function page(
  usage: string,
  about: string,
  sections: Readonly<Record<string, readonly Row[]>>,
  examples: readonly string[],
): string {
  return [
    wrapLines(about, WIDTH).join("\n"),
    `${bold("USAGE")}\n  ${wrapLines(usage, WIDTH - 4).join("\n    ")}`,
    ...tables(sections),
    `${bold("EXAMPLES")}\n${examples.map((example) => `  ${example}`).join("\n")}`,
  ].join("\n\n");
}

export function topHelp(): string {
  const briefs = new Map([...GROUPS.values(), PERMISSIONS].map(({ name, brief }) => [name, brief]));
  const placed = Object.values(JOBS).flat();
  const jobs = { ...JOBS, OTHER: [...briefs.keys()].filter((name) => !placed.includes(name)) };
  return page(
    "keryx <command> [--help]",
    "keryx turns coding-agent sessions into reviewed knowledge, and puts it in front of the next agent.",
    Object.fromEntries(
      Object.entries(jobs).map(([job, names]) => [job, names.map((name): Row => [name, briefs.get(name)!])]),
    ),
    ["keryx init", 'keryx remember "Use pnpm, never npm."', "keryx inbox", "keryx --version"],
  );
}

/** Help for the words that several commands begin with. */
export function groupHelp(words: readonly string[], commands: readonly Spec[]): string {
  const prefix = words.join(" ");
  return page(
    `keryx ${prefix} <command> [--help]`,
    `${GROUPS.get(words[0]!)!.brief}.`,
    { COMMANDS: commands.map(({ name, brief }): Row => [name.slice(prefix.length + 1), brief]) },
    commands.slice(0, 3).map((command) => command.examples[0]),
  );
}

export function commandHelp(spec: Spec): string {
  const about = [`${spec.brief}.`, spec.details].filter(Boolean).join("\n\n");
  return page(usageLine(spec), about, { "ARGUMENTS AND FLAGS": describeParameters(spec) }, spec.examples);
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

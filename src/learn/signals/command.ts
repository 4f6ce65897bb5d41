// A stored command, taken apart so that two spellings of it compare equal.
import { memoize } from "../../text/memoize.ts";
import { isAssignment, isFlag, programName, stripWrappers } from "../../text/shell/wrappers.ts";

export interface Command {
  text: string;
  env: string[];
  /** The program and its arguments, with whatever starts it. */
  words: string[];
  /** The same from the program that really runs: `go test` for `docker exec app go test`. */
  inner: readonly string[];
  /** That program's name. */
  program: string;
  /** That name and its subcommands, such as `gh pr diff` or `npm run lint`. */
  head: string;
}

export type CommandReader = (text: string) => Command;

/** Programs whose subcommands have subcommands, or name a task. */
const TWO_LEVELS = /^(?:(?:gh|glab|aws|gcloud|az) \S+|\S+ (?:run|task|mod|compose|pip|tool|workspace))$/;
const NO_SUBCOMMANDS =
  /^(?:pytest|jest|eslint|mypy|pylint|rspec|rubocop|grep|rg|sed|awk|find|cat|ls|cd|source|rm|cp|mv|mkdir|head|tail)$/;
/** Options that say where to run, and may stand before the subcommand or the task. */
const WHERE = /^(?:-[CF]|--filter|--prefix|--dir|--cwd|--workspace)$/;

function commandHead([program = "", ...rest]: readonly string[]): string {
  // An option that holds its value cannot be the subcommand, nor take it for a value.
  const args = rest.filter((word, at) =>
    !/^-.+=/.test(word) && !WHERE.test(word) && !WHERE.test(rest[at - 1] ?? "")
  );
  // A project's own `bin/rails` or `./gradlew` is known by its path.
  const name = /^(?:\.\/(?=.*\/))?([\w.-]+\/[^/]+)$/.exec(program)?.[1] ?? programName(program);
  const isName = (word = "") => /^[a-z][a-z\d:_-]*$/i.test(word);
  if (/^(?:python[\d.]*|node|ruby|bash|sh|php|tsx)$/.test(name) && /^[\w.]\S*\.\w+$/.test(args[0] ?? "")) {
    return `${name} ${args[0]}`;
  }
  if (NO_SUBCOMMANDS.test(name) || !isName(args[0])) return name;
  const head = `${name} ${args[0]}`;
  return TWO_LEVELS.test(head) && isName(args[1]) ? `${head} ${args[1]}` : head;
}

function parseCommand(text: string): Command {
  const all = text.split(" ");
  const start = Math.max(0, all.findIndex((word) => !isAssignment(word)));
  const words = all.slice(start);
  const inner = stripWrappers(words);
  const head = commandHead(inner);
  return { text, env: all.slice(0, start), words, inner, program: programName(head.split(" ")[0]), head };
}

/** Parses each distinct command once: agents run the same few again and again. */
export function commandReader(): CommandReader {
  return memoize(parseCommand);
}

/** The words before the program that really runs. */
export function wrapperWords({ words, inner }: Command): string[] {
  return words.slice(0, words.length - inner.length);
}

/** Whether the words of `text` begin with those of `start`. */
export function beginsWith(text: string, start: string): boolean {
  return `${text} `.startsWith(`${start} `);
}

/** An argument without what changes from one use to the next: ids, a query, the spelling of a folder. */
function generalised(word: string): string {
  if (isFlag(word) || !word.includes("/")) return word;
  const path = word.replace(/\?.*/, "").replace(/^\.\/(?=\w)/, "").replace(/(?<=\w)\/(?:\.\.\.)?$/, "");
  const segments = path.split("/").map((segment) =>
    /^(?:\d+|[\da-f-]{12,}|\$\{?\w+\}?)$/.test(segment) ? "<id>" : segment
  );
  // What comes before the first collection names an owner or a host, and would tie a lesson to one project.
  const first = segments.indexOf("<id>");
  return (first > 1 ? ["…", ...segments.slice(first - 1)] : segments).join("/");
}

/** The words to compare, with `--flag=value` as two. */
export function comparableWords(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    const equals = isFlag(word) ? word.indexOf("=") : -1;
    return equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
  }).map(generalised);
}

/** The words that are not empty, in a code span. */
export function codeSpan(...words: (string | undefined)[]): string {
  return `\`${words.filter(Boolean).join(" ")}\``;
}

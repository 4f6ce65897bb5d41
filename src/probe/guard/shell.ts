// The shell guard: an allowlist over the parsed command. It stops a model that errs or was misled by alert
// text. It is no boundary against what the credentials allow, so give the agent query-only ones.
import { type Command, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";
import { shellQuote } from "../../text/strings.ts";
import { type Path, refuseFile, refusePaths } from "./proc.ts";
import { CHECKED, PLAIN } from "./programs.ts";
import { ALLOWED_USES } from "./queries.ts";

const MAX_COMMAND = 8000;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin\//;

export interface ShellRules {
  /** The variables that a command may use, with their values. */
  variables: Readonly<Record<string, string>>;
  /** The operator's own queries, asked with the quoted words of one command. */
  alsoAllowed(command: string): boolean;
}

class Denied extends Error {}

function deny(reason: string): never {
  throw new Denied(reason);
}

function partValue(part: WordPart, rules: ShellRules, quoted: boolean): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return part.value;
    case "Glob":
      if (part.parts?.some(({ type }) => type !== "Literal")) break;
      return part.value;
    case "DoubleQuoted":
      return part.parts.map((inner) => partValue(inner, rules, true)).join("");
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const name = /^\$(?:(\w+)|\{(\w+)\})$/.exec(part.text)?.slice(1).join("") ?? "";
      if (quoted && Object.hasOwn(rules.variables, name)) return rules.variables[name]!;
    }
  }
  return deny(`${part.text} is not known until it runs; write the value out`);
}

function expandWord(word: Word, rules: ShellRules): Path {
  return {
    text: word.parts?.map((part) => partValue(part, rules, false)).join("") ?? word.value,
    isPattern: word.parts?.some(({ type }) => type === "Glob"),
  };
}

function checkRedirection(redirection: Redirection, rules: ShellRules): void {
  if (redirection.type !== "Redirect" || redirection.descriptor?.type === "FileDescriptorVariable") {
    deny("Here-documents and named descriptors are not allowed");
  }
  const path = redirection.target ? expandWord(redirection.target, rules) : { text: "" };
  const target = path.text;
  const harmless = target === "/dev/null" || (redirection.operator === ">&" && /^[12]$/.test(target)) ||
    (redirection.operator === "<" && !target.startsWith("/dev/") && !refuseFile(path));
  if (!harmless) deny("An investigation writes no files");
}

function checkCommand(command: Command, rules: ShellRules): void {
  if (!command.name || command.prefix.some(({ type }) => type === "Assignment")) {
    deny("Variables may not be set");
  }
  for (const redirection of command.redirects) checkRedirection(redirection, rules);
  const words = [command.name, ...command.args].map((word) =>
    word.type === "Word" ? expandWord(word, rules) : deny("Variables may not be set")
  );
  const [program = "", ...args] = words.map(({ text }) => text);
  const name = program.replace(SYSTEM_FOLDER, "");
  const leak = refusePaths(name, words.slice(1));
  if (leak) deny(leak);
  if (PLAIN.has(name)) return;
  // A pattern can expand to a file name that reads as an option.
  const pattern = words.find(({ text, isPattern }) => isPattern && !text.startsWith("/"));
  if (pattern) deny(`Quote ${pattern.text}, or give the pattern as an absolute path`);
  if (rules.alsoAllowed([program, ...args].map(shellQuote).join(" "))) return;
  const check = CHECKED.get(name) ?? deny(`${name} is not among the read-only programs`);
  if (!check(args)) deny(`This use of ${name} is not known to only read`);
}

function checkNode(node: SyntaxNode, rules: ShellRules): void {
  switch (node.type) {
    case "Command":
      return checkCommand(node, rules);
    case "Statement":
      return node.background
        ? deny("Commands may not run in the background")
        : checkNode(node.command, rules);
    case "Script":
    case "Pipeline":
    case "AndOr":
      return node.commands.forEach((inner) => checkNode(inner, rules));
    default:
      deny("Only plain commands are allowed, joined by |, &&, || or ;");
  }
}

function findFault(line: string, rules: ShellRules): string | undefined {
  if (line.length > MAX_COMMAND) return `The command is over ${MAX_COMMAND} characters`;
  if (/(?![\n\t])\p{Cc}/u.test(line)) return "The command holds a control character";
  try {
    const script = parse(line);
    if (script.errors?.length) deny(`The command does not parse: ${script.errors[0]!.message}`);
    checkNode(script, rules);
  } catch (error) {
    return error instanceof Denied ? error.message : "The command does not parse";
  }
}

/** Why the command line may not run. Undefined if every command in it only reads. */
export function refuseCommand(line: string, rules: ShellRules): string | undefined {
  const fault = findFault(line, rules);
  if (!fault) return undefined;
  // Whatever the fault: an unquoted URL is refused as a pattern, as a background job or for not parsing.
  const allowed = line.split(/[\s|&;(/]+/).map((word) => ALLOWED_USES.get(word)).find(Boolean);
  return allowed ? `${fault}. Allowed: ${allowed}` : fault;
}

// The commands in a file: its shell code, and what its other code and settings start.
import { parseCommandLine } from "../../text/shell/parse.ts";
import { wordSet } from "../../text/strings.ts";
import { part } from "../audit/text/pattern.ts";
import { isAssignment, isKnownTool, programName, programStarts } from "../../text/shell/wrappers.ts";

export interface Command {
  program: string;
  args: string[];
}

const SHELL = /^(?:(?:ba|z|k|da|fi)?sh|shell(?:script|-session)?|console|terminal|powershell|pwsh|ps1|!)$/i;
const PLAIN = /^(?:|te?xt|plain(?:text)?)$/i;
const BUILTINS = wordSet(
  "alias bg break builtin case cd command continue declare do done echo elif else esac exec exit export false fg fi " +
    "for function getopts if in let local popd printf pushd pwd read readonly return set shift shopt sleep test " +
    "then time trap true type typeset umask unset until wait while " +
    // PowerShell's keywords, and those of code that is marked as shell by mistake.
    "catch const foreach param throw try",
);
/** Programs that reach the network or change the machine, and whose names are no English words. */
const NOTABLE =
  "curl|wget|nc|ncat|socat|ssh|scp|sftp|rsync|sudo|rm|chmod|chown|crontab|launchctl|systemctl|" +
  "osascript|powershell|base64|openssl|nslookup|bash|sh|zsh|awk|jq|tmux|printenv|npx|uvx|pip3|pipx|brew|apt|apt-get|gcloud|az";
const IS_NOTABLE = new RegExp(`^(?:${NOTABLE})$`);
/** Such a program with an option or an address is a command wherever it stands. */
const ANYWHERE = new RegExp(
  `\\b(?:${NOTABLE}) (?<![./-]\\w+ )(?:--?[a-zA-Z]|["']?https?:|\\w+@)(?:(?!\\. )[^\\n\`]){0,400}`,
  "g",
);

const FENCE =
  /^[ \t>]*(`{3,}(?!`)|~{3,}(?!~))[ \t]?([\w!+-]{0,20})[^`\n]*$([^]*?)(?:^[ \t>]*\1[`~]*[ \t]*$|$(?![^]))/gm;
const INLINE = /`([^`\n]{1,2000})`/g;
/** `subprocess.run(["git", …`, `execSync("git …")` and their like. */
const STARTS_PROCESS = new RegExp(
  part`
    (\(
      (?<=(subprocess\.\w{1,15}|\bos\.(system|popen|exec\w{1,3})|Popen|check_output|execa|shell_exec
        | (Deno|exec)\.Command|Command::new|(exec|spawn)Sync|execFile(Sync)?
        | (child_process["')]{0,2}|\bcp|Bun)\.(exec|spawn)|(?<![\w.])(system|exec|spawn))\()\s{0,40}\[?
      | \[(?<=\b(cmd|command|argv) ?= ?\[))
    \s{0,40}f?(?<quote>["'\x60])(?<source>((?!\k<quote>).){1,2000})`,
  "g",
);
/** The command of a hook or an MCP server, in JSON, TOML or frontmatter. */
const SETTING =
  /(?:"(?:command|(?:pre|post)?install|prepare)"|^[ \t-]*command) ?[:=] ?\[?(?:"((?:\\.|[^"\\\n])+)"|'?([^\s|>].*?)'?$)/gm;
/** In a usage line, `<a|b>` and `[a|b]` are no pipes. */
const USAGE_MARKS = /<[\w|. /-]{1,80}(?<! )>|\[[\w. -]{1,40}\|[\w|. -]{1,80}\]/g;
/** A tool of an MCP server, a page, or a property such as `res.statusCode`. */
const NO_PROGRAM = /^mcp__|^[\w-]+\.(?:md$|[a-z]+[A-Z]|[a-z]\w*\.[a-z]\w*\.)|^(?:this|process)\./;
/** In inline code, a word is a program if a path, a file, an address or an option soon follows it. */
const HAS_OPERAND =
  /^(?!(?:import|from|require|use|using|def|fn|package|in|at|to|see) )[a-z][a-z\d-]+ (?:[a-z][\w-]* |\. ){0,2}["']?(?:~\/|\.\.?\/|\/\w+\/|https?:|\$\{?[A-Z]|-[A-Z]\b|[\w/-]+\.(?:json|ya?ml|txt|html|py|sh|csv|log|pdf|zip)\b|(?:install|add) [a-z@])/;
const MAX_DEPTH = 3;
const MAX_PARSER_WORK = 5e7;

/** The parser may read the whole source again for each substitution that it enters. */
function isTooCostly(source: string): boolean {
  return (source.match(/[$<>]\(|\$\{|`/g)?.length ?? 0) * source.length > MAX_PARSER_WORK;
}

const splitRoughly = (source: string) => source.split(/[\n;&|(){}`$]+/).map((it) => it.trim().split(/\s+/));

/** The words of each command, with the variables that the source itself sets filled in. */
function parseSteps(source: string): string[][] {
  if (isTooCostly(source)) return splitRoughly(source);
  try {
    const { steps } = parseCommandLine(source.replace(USAGE_MARKS, "_"));
    const assignments = steps.flatMap(({ env }) => env).map(({ value }) => value);
    const variables = new Map(assignments.map((it) => [it.split("=", 1)[0], it.replace(/^\w+=/, "")]));
    const fillIn = (word: string) =>
      word[0] === "$" && variables.get(word.replace(/^\$\{?|\}$/g, "")) || word;
    return steps.map(({ words }) => words.map(({ value }) => fillIn(value)));
  } catch (error) {
    // Brackets and `if` can be nested until the stack ends.
    if (error instanceof RangeError) return splitRoughly(source);
    throw error;
  }
}

export function definedFunctions(source: string): string[] {
  return source.match(/(?<![\w-])[\w-]+(?= ?\(\)\s{0,9}\{)|(?<=\bfunction )[\w-]+/g) ?? [];
}

/** The command line that `eval`, `sh -c` or `find -exec` is given. */
function findInnerCommand(program: string, args: string[]): string | undefined {
  if (program === "eval") return args.join(" ");
  if (SHELL.test(program) && /^-\w*c$/.test(args[0] ?? "")) return args[1];
  return /^-exec(?:dir)? (.*)/.exec(args.slice(args.findIndex((it) => it.startsWith("-exec"))).join(" "))
    ?.[1];
}

function shellCommands(source: string, depth = 0): Command[] {
  const functions = new Set(definedFunctions(source));
  return parseSteps(source).flatMap((words) =>
    programStarts(words).flatMap((start, nth, starts) => {
      const [word, args] = [words[start]!, words.slice(start + 1, starts[nth + 1])];
      const program = programName(word.replace(/(?<=.)@[\w.^~-]+$/, ""));
      const isName = /^(?:[a-z][\w.+-]{0,60}(?<!\.)|[A-Z][a-z]+-[A-Z]\w+)$/.test(program) &&
        !isAssignment(word) && args[0] !== "=" && !/^\/[^/]+$|:\/\//.test(word);
      // A path, `command curl` and `sudo curl` start the program, whatever function has its name.
      const isFunction = functions.has(program) && word === program &&
        (nth === 0 || isAssignment(words[start - 1]!));
      if (!isName || isFunction || BUILTINS.has(program) || NO_PROGRAM.test(word)) return [];
      const inner = findInnerCommand(program, words.slice(start + 1, start + 200));
      return [{ program, args }, ...inner && depth < MAX_DEPTH ? shellCommands(inner, depth + 1) : []];
    })
  );
}

/** For code that is not marked as shell. */
function looksLikeCommand(line: string): boolean {
  const [, first = "", rest = ""] = /^(?:[A-Z_]+=\S* )*([\w./-]+) +([^=(:\s].*)/.exec(line) ?? [];
  return isKnownTool(first) || IS_NOTABLE.test(first) ||
    /^\.\/.*[^/]$/.test(first) && /^[\w"<-]/.test(rest) ||
    /^[a-z][\w-]*$/.test(first) && /^(?:[a-z][\w-]* ){0,3}--?[a-z]/.test(rest);
}

function fenceCommands(language: string, body: string, depth: number): Command[] {
  if (/^(?:md|markdown)$/i.test(language) && depth < MAX_DEPTH) return markdownCommands(body, depth + 1);
  const isShell = SHELL.test(language);
  if (!isShell && !PLAIN.test(language)) return [];
  const lines = body.replaceAll("\\\n", " ").split("\n").map((line) => line.replace(/^[ \t]*(?:> )*/, ""));
  const prompted = lines.some((line) => line.startsWith("$ "));
  if (isShell && !prompted) return shellCommands(lines.join("\n"));
  // The other lines are output, or prose.
  return lines.filter((line) => line.startsWith("$ ") || looksLikeCommand(line))
    .flatMap((line) => shellCommands(line.replace(/^\$ /, "")));
}

function markdownCommands(text: string, depth = 0): Command[] {
  const fenced = [...text.matchAll(FENCE)].flatMap(([, , language, body]) =>
    fenceCommands(language!, body!, depth)
  );
  const prose = text.replace(FENCE, "");
  const inline = [...prose.matchAll(INLINE)].filter(({ 1: code, index }) => {
    const before = prose.slice(Math.max(0, index - 10), index);
    // Claude Code runs !`command` when the skill loads.
    return before.endsWith("!") || looksLikeCommand(code!) || HAS_OPERAND.test(code!) ||
      /\b(?:run|execute):? $/i.test(before) && /^[a-z./][\w./-]* |^[a-z\d./-]+$/.test(code!);
  });
  return [...fenced, ...inline.flatMap(([, code]) => shellCommands(code!.replaceAll("\\|", "|")))];
}

export function findCommands(text: string, path: string): Command[] {
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? "";
  if (SHELL.test(extension) || /^#!.{0,40}\b(?:ba|z|k|da)?sh\b/.test(text) && !/^mdc?$/i.test(extension)) {
    return [...shellCommands(text), ...embeddedCommands(text)];
  }
  const isProse = /^(?:md[cx]?|markdown|txt|)$/i.test(extension);
  const settings = isProse
    ? /^\s*---[^]*?\n---/.exec(text)?.[0] ?? ""
    : /^(?:jsonc?|toml)$/.test(extension)
    ? text
    : "";
  return [
    ...isProse ? markdownCommands(text) : [],
    ...[...settings.matchAll(SETTING)].flatMap(([, quoted, bare]) =>
      shellCommands(quoted?.replace(/\\(.)/g, "$1") ?? bare!)
    ),
    ...embeddedCommands(text),
  ];
}

function embeddedCommands(text: string): Command[] {
  return [...text.match(ANYWHERE) ?? [], ...Array.from(text.matchAll(STARTS_PROCESS), (match) => match[2]!)]
    .flatMap((source) => shellCommands(source));
}

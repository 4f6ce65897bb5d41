// What is known of programs by their names. Works on plain words, so stored commands can be asked too.
import { programName, stripWrappers } from "../../../text/shell/wrappers.ts";
import { wordSet } from "../../../text/strings.ts";

/** Programs that print a file when they are given one, and otherwise filter their input. */
const FILTERS = wordSet(
  "cat tac nl head tail less more bat batcat sort uniq cut tr wc tee column fold fmt rev paste join comm " +
    "strings xxd od hexdump base64 zcat iconv expand pr",
);
/** Like a filter, but the first operand is a pattern or a script. */
const SEARCHERS = wordSet("grep egrep fgrep zgrep rg ag ack sed gsed awk gawk jq yq xmllint");
/** Programs whose output is content, or names that are not the project's, whatever their arguments. */
const VIEWERS = wordSet(
  "diff sdiff cmp delta difft dd ls tree stat find fd curl wget http env printenv set history ps id whoami who " +
    "pbpaste sqlite3 psql mysql redis-cli mongosh pdftotext pandoc gzip gunzip unzip tar openssl gpg ssh " +
    "vi vim nano ex ed envsubst type get-content gc select-string",
);
const VIEWING_SUBCOMMAND = new RegExp(
  "^(?:git (?:diff\\S*|show|log|blame|annotate|grep|cat-file|format-patch|range-diff|whatchanged|reflog|shortlog|" +
    "config|archive|stash show)|(?:hg|svn|jj) (?:diff|cat|log|show|blame|file)|(?:gh|glab) (?:api|search|\\S+ (?:view|diff|list))|" +
    "(?:docker|podman|kubectl|helm|compose) (?:compose )?(?:logs|exec|inspect|get|describe|config|template)|" +
    "(?:aws|gcloud|gsutil|az) \\S+|(?:go|deno) doc|terraform (?:show|output))(?: |$)",
);
/** Of the viewers, those that answer a query or list names. Their errors are their own, and no file's text. */
const QUERY = new RegExp(
  "^(?:ls|tree|stat|find|fd|ps|sqlite3|psql|mysql|redis-cli|mongosh|aws|gcloud|az|(?:gh|glab) (?:api|search|\\S+ (?:view|list))|" +
    "(?:docker|podman|kubectl|helm) (?:inspect|get|describe))(?: |$)",
);
/** Formatters print the file or its diff unless they write in place. */
const FORMATTER = /^(?:gofmt|gofumpt|goimports|prettier|clang-format|shfmt|yapf|autopep8|json\.tool)$/;
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|ruby|perl|php|(?:ba|z|da)?sh|pwsh|powershell|eval)$/;

/** Programs that do nothing worth learning from. */
const TRIVIAL = wordSet("echo printf true false : sleep pwd exit test [ read wait date clear which");

/** The program's name and its operands, without the options that come before a subcommand. */
function spoken([program, ...args]: readonly string[]): string {
  const operands = args.filter((word, at) => !word.startsWith("-") && !/^-[CcRn]$/.test(args[at - 1] ?? ""));
  return [programName(program), ...operands].join(" ");
}

export function isFilter(words: readonly string[]): boolean {
  const name = programName(words[0]);
  return FILTERS.has(name) || SEARCHERS.has(name);
}

export function isTrivial(words: readonly string[]): boolean {
  return words.length === 0 || TRIVIAL.has(words[0]!);
}

/** Whether the program is handed its code on the command line or on standard input. */
export function runsInlineCode(words: readonly string[]): boolean {
  const [program, ...args] = stripWrappers(words);
  if (!INTERPRETER.test(programName(program))) return false;
  const options = args.slice(0, args.findIndex((word) => !word.startsWith("-")) + 1 || undefined);
  return args.length === 0 || program === "eval" ||
    options.some((word) => /^(?:-[a-z]{0,3}[cepr]|--eval|--print|-Command|eval|-)$/i.test(word));
}

/** Whether the output may be the content of a file. A filter in a pipe adds none of its own. */
export function printsContent(command: readonly string[], piped = false): boolean {
  const words = stripWrappers(command);
  const name = programName(words[0]).toLowerCase();
  const args = words.slice(1);
  if (isFilter(words)) {
    const operands = args.filter((word) => !/^(?:-|\+?\d+$)/.test(word)).length;
    const recursive = SEARCHERS.has(name) && name.endsWith("grep") &&
      args.some((word) => /^-\w*r|^--rec/i.test(word));
    const handedFiles = command.some((word) => programName(word) === "xargs");
    return !piped || handedFiles || recursive || (name !== "tee" && operands > (SEARCHERS.has(name) ? 1 : 0));
  }
  if (name === "echo" || name === "printf") return args.some((word) => /\$[\w{]/.test(word));
  if (FORMATTER.test(name)) return !args.some((word) => /^(?:-[wli]|--write|--check)$/.test(word));
  return VIEWERS.has(name) || VIEWING_SUBCOMMAND.test(spoken(words)) || runsInlineCode(words) ||
    args.includes("--diff") || (command[0] === "rtk" && name === "read");
}

export function isQuery(command: readonly string[]): boolean {
  return QUERY.test(spoken(stripWrappers(command)));
}

/** Whether it only shows what is there already. */
export function onlyViews(words: readonly string[]): boolean {
  return words[0] === "cd" || printsContent(words);
}

const REPORTER = new RegExp(
  "^(?:(?:cd|echo|printf|mkdir|touch|cp|mv|rm|chmod|tsc|biome|ruff|mypy|pyright|flake8|rubocop|shellcheck|\\S*lint|" +
    "gcc|g\\+\\+|clang|rustc|javac|cmake|ninja)(?: |$)|(?:make|yarn|bundle)$|" +
    "git (?:status|add|commit|push|pull|fetch|checkout|switch|branch|merge|rebase|clone|init)(?: |$)|" +
    "(?:npm|pnpm|yarn|bun|deno|mise|make|just|task|rake|turbo|go|cargo|dotnet|mix|mvnw?|gradlew?|uv|pip3?|poetry|bundle)" +
    "(?: run| mod)? (?:install|add|ci|sync|tidy|build|compile|package|check|typecheck|lint|vet|clippy|fmt|format)\\b)",
);

/** Whether its output is a report on its work. Any other program or script may print a file. */
export function printsReport(command: readonly string[]): boolean {
  const dumps = command.some((word) =>
    /^(?:-[Enp]|--patch|--(?:show|print|dump)\S*|\/dev\/stdout)$/.test(word)
  );
  return testProgram(command) !== undefined || (!dumps && REPORTER.test(spoken(stripWrappers(command))));
}

/** Also under another name or through a variable, and inside `script -c` or `sh -c`. */
export function isKeryx(command: readonly string[]): boolean {
  const [program, ...args] = stripWrappers(command);
  return /^keryx(?:$|[-@])/.test(programName(program)) ||
    /^learn (?:review|list|extract|impact|context)\b/.test(args.slice(0, 2).join(" ")) ||
    (/^(?:script|\w*sh)$/.test(programName(program)) && args.some((word) => /(?:^|[\s/])keryx /.test(word)));
}

const RUNNER =
  /^(?:jest|vitest|mocha|ava|pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|ctest|gotestsum|bats)$/;
const TEST_TASK = new RegExp(
  "^(?:(?:npm|pnpm|yarn|bun|deno|mise|make|just|task|rake|turbo|nx|composer|poe|go|cargo|dotnet|mix|swift|zig|" +
    "flutter|dart|bazel|sbt|rails|playwright|xcodebuild|cabal|stack|lein|mvnw?|gradlew?)(?: \\S+){0,3}? (?:[\\w:-]*[:_-])?(?:tests?|spec|nextest)" +
    "(?:[:_-]\\S*)?|npm t|mvnw?(?: \\S+)* verify|gradlew? check|python[\\d.]* manage\\.py test|php artisan test)(?: |$)",
);

/** The runner or task runner, if the command runs tests. */
export function testProgram(command: readonly string[]): string | undefined {
  const words = stripWrappers(command);
  const name = programName(words[0]);
  if (/^(?:pnpm|yarn|bun)$/.test(name) && RUNNER.test(words[1] ?? "")) return words[1];
  const runsTests = RUNNER.test(name) || (/^(?:node|tsx)$/.test(name) && words.includes("--test")) ||
    (TEST_TASK.test(spoken(words)) && !/^(?:install|add|i|build|vet|fmt|lint)$/.test(words[1] ?? ""));
  return runsTests ? name : undefined;
}

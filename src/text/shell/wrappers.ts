// Finds the program that really runs behind `sudo`, `npx`, `docker exec` or a project's own launcher.
import { wordSet } from "../strings.ts";

/** Programs that only start the one named after their options. */
const WRAPPERS = wordSet(
  "sudo doas env time timeout gtimeout nice nohup command exec xargs npx bunx pnpx uvx stdbuf xvfb-run xcrun rtk",
);
const WRAPPER_PAIR =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|conda|pixi) run|(?:bundle|npm|pnpm|yarn|bun|mise|asdf|rbenv|direnv) (?:exec|dlx|x))$/;
const CONTAINERS = wordSet("docker podman nerdctl docker-compose podman-compose kubectl oc");
const CONTAINER_VALUE =
  /^(?:-[ewuvpcn]|--(?:env|env-file|workdir|user|volume|name|network|platform|entrypoint))$/;

/** Programs that take no other program as an operand. Behind an unknown one, they show it to be a wrapper. */
const TOOLS = wordSet(
  "git gh go cargo npm pnpm yarn bun deno node npx tsc vitest jest eslint turbo python python3 pytest mypy ruff " +
    "pip uv poetry ruby bundle rake rails rspec php composer mix mvn mvnw gradle gradlew dotnet swift xcodebuild " +
    "flutter dart zig make cmake bazel mise docker kubectl helm terraform aws psql cat grep rg sed curl",
);
/** Programs whose operands may name a tool without starting it. */
const NAMES_TOOLS = wordSet(
  "echo printf which type whereis man cd ls cp mv rm mkdir touch find pgrep pkill killall brew apt apt-get just task",
);
const HANDS_OVER = /^(?:--|-c|--command|--run)$/;
/** How far after an unknown wrapper its program is looked for. */
const MAX_WRAPPER_WORDS = 12;

export function isFlag(word: string): boolean {
  return /^--?[^-\d]/.test(word);
}

export function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}

export function programName(word = ""): string {
  return word.slice(word.lastIndexOf("/") + 1).replace(/\.(?:exe|cmd|bat)$/, "");
}

export function isKnownTool(word: string): boolean {
  return TOOLS.has(word);
}

/** The index of the first word from `from` on that is no option, duration, placeholder or `.`. */
function skipOptions(words: readonly string[], from: number): number {
  let at = from;
  while (at < words.length && /^(?:-|[\d.]+[smh]?$|\{\}$)/.test(words[at]!)) {
    at += /^(?:-u|--user|--with)$/.test(words[at]!) ? 2 : 1;
  }
  return at;
}

/** In `docker compose exec -T app go test`, the program comes after the options and one name. */
function startInContainer(words: readonly string[], at: number): number | undefined {
  const verb = words.slice(at, at + MAX_WRAPPER_WORDS).findIndex((word) => word === "exec" || word === "run");
  if (verb < 0) return undefined;
  let named = false;
  for (let next = at + verb + 1; next < words.length; next++) {
    if (CONTAINER_VALUE.test(words[next]!)) next++;
    else if (words[next]!.startsWith("-")) continue;
    else if (named) return next;
    else named = true;
  }
}

/** Behind an unknown program: what follows its `--`, or a known tool among its operands. */
function startBehindUnknown(words: readonly string[], at: number): number | undefined {
  for (let next = at + 1; next < Math.min(words.length, at + MAX_WRAPPER_WORDS); next++) {
    const [before, word] = [words[next - 1]!, words[next]!];
    if (/^(?:install|add|remove|uninstall|use|init|new|create|help)$/.test(before)) return undefined;
    if (before === "--" && /^(?:[a-z][\w-]*$|\.\/)/.test(word)) return next;
    const isOptionValue = isFlag(before) && !before.includes("=") && !HANDS_OVER.test(before);
    const hasWork = /^[a-z-]|\.\w+$/.test(words[next + 1] ?? "") || /^(?:pytest|make|tsc|rspec)$/.test(word);
    if (TOOLS.has(word) && !isOptionValue && hasWork) return next;
  }
}

/** The index of the program that the one at `at` starts, if it is a wrapper. */
function startAfter(words: readonly string[], at: number): number | undefined {
  const name = programName(words[at]);
  if (isAssignment(words[at]!) || WRAPPERS.has(name)) return skipOptions(words, at + 1);
  if (/^python[\d.]*$/.test(name)) {
    const flag = words.slice(at, at + 3).indexOf("-m");
    return flag < 0 ? undefined : at + flag + 1;
  }
  if (WRAPPER_PAIR.test(`${name} ${words[at + 1]}`)) return skipOptions(words, at + 2);
  if (CONTAINERS.has(name)) return startInContainer(words, at);
  return TOOLS.has(name) || NAMES_TOOLS.has(name) ? undefined : startBehindUnknown(words, at);
}

/** The index of the first word, and of each program that a wrapper hands on to. Linear in the words. */
export function programStarts(words: readonly string[]): number[] {
  const starts = words.length > 0 ? [0] : [];
  for (let start = 0; start < words.length - 1;) {
    const next = startAfter(words, start);
    if (next === undefined || next >= words.length) break;
    starts.push(start = next);
  }
  return starts;
}

/** The words from the program that really runs: `uv run pytest -q` gives `pytest -q`. */
export function stripWrappers(words: readonly string[]): readonly string[] {
  const start = programStarts(words).at(-1);
  return start ? words.slice(start) : words;
}

// Whether one command is a small change of another, and which change.
import { printsContent, testProgram } from "../../capture/shell/programs.ts";
import { ELIDED } from "../../capture/mask.ts";
import { isFlag, programName } from "../../../text/shell/wrappers.ts";
import { type Command, comparableWords, wrapperWords } from "../command.ts";
import { commandJob } from "../jobs.ts";

const MAX_CHANGES = 3;

/** They change what is printed, or when a run stops or is repeated, not whether a command works. */
const COSMETIC =
  /^(?:-v+|-V+|-[qxs]|--?(?:verbose|verbosity|quiet|silent|debug|info|stacktrace|nologo|nocapture|(?:no-)?colou?r|no-pager|tb|reporter|count|bail|maxfail|lf|retr(?:y|ies)|reruns))$/;
const COSMETIC_VARIABLE = /^\w*(?:DEBUG|VERBOSE|BACKTRACE|_LOG|LOG_LEVEL|COLOR|PAGER)=/;

/** Programs that stand in for each other. */
const FAMILIES = ["npm pnpm yarn bun", "docker podman", "rg grep", "pip pip3 uv", "node tsx ts-node bun"].map(
  (it) => it.split(" "),
);
const INSTALLS = /^(?:install|add|i)$/;
const SYNONYMS = new Map([["master", "main"], ["fmt", "format"], ["start", "dev"], ["serve", "dev"]]);

export interface Change {
  /** How the program is now started, if that changed: `python3`, `uv run pytest`. */
  launcher?: string;
  /** How it was started before. */
  replaced?: string;
  /** The argument that went, if that is the point of the change. */
  removed?: string;
  /** The arguments that came. A flag and its value are one, joined by a space. */
  added: string[];
  env: string[];
}

export function isEmptyChange({ launcher, removed, added, env }: Change): boolean {
  return launcher === undefined && removed === undefined && added.length === 0 && env.length === 0;
}

export function isCosmetic(flag: string): boolean {
  return COSMETIC.test(flag);
}

function stems(text: string): string[] {
  return text.toLowerCase().split(/[^a-z\d]+/).filter((stem) => stem.length > 2)
    .map((stem) => SYNONYMS.get(stem) ?? stem);
}

export function sharesStem(a: string, b: string): boolean {
  return stems(a).some((stem) => stems(b).includes(stem));
}

function covers(a: readonly string[], b: readonly string[]): boolean {
  return b.length > 0 && b.every((left) => a.some((right) => left.includes(right) || right.includes(left)));
}

/** `test` and `test:unit` are two names for one thing; `test:e2e` and `test:unit` are two things. */
function related(a: string, b: string): boolean {
  if (a.includes("/") && b.includes("/")) {
    return a.startsWith(b) || b.startsWith(a) || programName(a) === programName(b);
  }
  return covers(stems(a), stems(b)) || covers(stems(b), stems(a));
}

/** How many of the later command's words start what the first word of the failed one started. */
function launcherLength([program, next]: readonly string[], later: readonly string[]): number {
  const name = programName(program);
  const same = later.slice(0, 5).findIndex((word) => programName(word) === name);
  // `pip install pytest` and `ls .venv/bin/pytest` name the program and do not start it.
  const onlyNames = same > 0 &&
    (later.slice(1, same).some((word) => INSTALLS.test(word)) || printsContent(later.slice(0, same + 1)));
  if (same >= 0) return onlyNames ? 0 : same + 1;
  const other = programName(later[0]);
  const standsIn = related(name, other) || FAMILIES.some((it) => it.includes(name) && it.includes(other));
  return standsIn ? Math.max(1, later.slice(0, 3).indexOf(next ?? "")) : 0;
}

/** The tokens of `from` that `other` lacks, with a flag and the value after it as one. */
function unitsOnlyIn(from: readonly string[], other: readonly string[], named: string | undefined): string[] {
  const left = [...other];
  const units: string[] = [];
  let flagAt = -2;
  // In `--tb short`, the second word is as cosmetic as the first.
  const isNoise = (token: string, before = "") =>
    token !== named &&
    (COSMETIC.test(token) || (/^-\S\S/.test(before) && COSMETIC.test(before) && /^\w+$/.test(token)));
  for (const [at, token] of from.entries()) {
    const index = left.indexOf(token);
    const before = from[at - 1] ?? "";
    // In `-tags e2e ./e2e`, the shared word is the second.
    const isValue = flagAt === at - 1 && !isFlag(token) && token !== "--" &&
      (index < 0 || from.includes(token, at + 1));
    if (isValue) units.push(`${units.pop()} ${token}`);
    else if (index >= 0) left.splice(index, 1);
    else if (isFlag(token) && !isNoise(token)) {
      units.push(token);
      flagAt = at;
    } else if (isFlag(before) && !COSMETIC.test(before) && !token.includes("/")) {
      // Another value for a flag that both have, such as the name of a test, matters only if it was the fault.
      const wasFault = from.concat(other).some((it, i, all) => it === named && all[i - 1] === before);
      if (wasFault || token === "''") units.push(`${before} ${token}`);
    } else if (!isNoise(token, before)) units.push(token);
  }
  return units;
}

/** A flag that the error names is gone. What the command now works on does not matter then. */
function flagChange(
  before: readonly string[],
  after: readonly string[],
  blamed: string,
): Pick<Change, "removed" | "added"> {
  const flags = after.filter((word) => isFlag(word) && !before.includes(word));
  const units = unitsOnlyIn(after, before, flags.length === 1 ? flags[0] : blamed).filter(isFlag);
  // The word after a flag may be the next file, and no value.
  return {
    removed: blamed,
    added: units.map((unit) => unit.replace(/ \S*[/.]\S*$/, "")).slice(0, MAX_CHANGES),
  };
}

/** What went and what came among the arguments. Undefined if they now ask for something else. */
function argumentChange(
  before: readonly string[],
  after: readonly string[],
  blamed: string | undefined,
  later: Command,
  bothTest: boolean,
): Pick<Change, "removed" | "added"> | undefined {
  // `npm run test` and `npm test` are one command.
  const gone = unitsOnlyIn(before, after, blamed).filter((unit) => unit !== "run" && unit !== "--");
  const added = unitsOnlyIn(after, before, blamed);
  const lost = gone.find((unit) => !isFlag(unit));
  if (lost !== undefined) {
    // Unless the error names it, a like-named task or a smaller folder that passes is only another check.
    const maySwap = lost === blamed || (lost.includes("/") && !commandJob(later));
    const swapped = gone.length === 1 && maySwap &&
      added.some((unit) => !isFlag(unit) && (related(lost, unit) || (bothTest && lost === blamed)));
    return swapped && added.length <= MAX_CHANGES ? { removed: lost, added } : undefined;
  }

  // A word put before the argument at fault: `npm run lint`, `cargo test -- --nocapture`.
  const [word = ""] = added;
  const next = after[after.indexOf(word) + 1];
  if (
    blamed && added.length === 1 && next !== undefined && (next === blamed || next === before[0]) &&
    !isFlag(word)
  ) {
    return /^[^-].*[./]/.test(next) ? { added } : { removed: next, added: [`${word} ${next}`] };
  }
  const kept = added.filter((unit) => unit !== "--");
  if (
    gone.length + kept.length > MAX_CHANGES ||
    kept.some((unit) => unit !== "run" && later.head.split(" ").includes(unit))
  ) {
    return undefined;
  }
  const faulty = gone.find((unit) => unit.split(" ").includes(blamed ?? ""));
  const others = kept.filter((unit) => unit !== "run");
  if (faulty !== undefined) {
    return { removed: faulty.startsWith(`${blamed} `) ? blamed : faulty, added: others };
  }
  return { removed: gone.length === 1 ? gone[0] : undefined, added: others };
}

/** How the program was started and is now, without the words at the end that only repeat. */
function launcherChange(
  failed: Command,
  later: Command,
  length: number,
): Pick<Change, "launcher" | "replaced"> {
  const [before, after] = [wrapperWords(failed), wrapperWords(later)];
  // A time limit put before a command fixes nothing.
  const starters = before.length === 0 && /^g?time(?:out)?$/.test(after[0] ?? "") ? [] : after;
  const [replaced, launcher] = [[...before, failed.inner[0]], [...starters, ...later.inner.slice(0, length)]];
  if (replaced.join() === launcher.join()) return {};
  if (replaced.slice(1).join() === launcher.slice(1).join()) {
    return { replaced: replaced[0], launcher: launcher[0] };
  }
  return { replaced: replaced.join(" "), launcher: launcher.join(" ") };
}

/**
 * The change from a failed command to a later one: empty if they are the same, undefined if unrelated.
 * `names` is the word of the failed command that its error names.
 */
export function changeBetween(
  failed: Command,
  later: Command,
  names: string | undefined,
  ranTests: boolean,
): Change | undefined {
  if (later.words.some((word) => /^(?:-h|--help|--version|help)$/.test(word))) return undefined;
  const length = launcherLength(failed.inner, later.inner);
  if (length === 0) return undefined;
  const before = comparableWords(failed.inner.slice(1));
  const after = comparableWords(later.inner.slice(length));
  const started = launcherChange(failed, later, length);
  const blamed = names && comparableWords([names])[0];
  // A program that was not there never saw its arguments, and each installer has its own word for adding.
  const wasAbsent = names !== undefined && [...wrapperWords(failed), failed.inner[0]].includes(names) &&
    programName(later.inner[length - 1]).startsWith(programName(failed.inner[0]));
  const installs = [before, after].every(([word = ""]) => INSTALLS.test(word));
  // Any task that runs the tests stands in for `test`, but not for `test:e2e`.
  const bothTest = ranTests && before.includes("test") && testProgram(failed.words) !== undefined;
  const lostFlag = blamed !== undefined && isFlag(blamed) && before.includes(blamed) &&
    !after.includes(blamed) &&
    later.head === failed.head;
  const change = lostFlag
    ? flagChange(before, after, blamed)
    : started.launcher !== undefined && (wasAbsent || installs)
    ? { added: [] }
    : argumentChange(before, after, blamed, later, bothTest);
  const isKnown = (unit: string) => !unit.replace(/^…\//, "").includes(ELIDED);
  return change && {
    ...!lostFlag && started,
    removed: change.removed,
    added: change.added.filter(isKnown),
    env: later.env.filter((word) =>
      !failed.env.includes(word) && !COSMETIC_VARIABLE.test(word) && isKnown(word)
    ),
  };
}

/**
 * The error names the program, and another one takes the very same arguments, as `tofu plan` does for
 * `terraform plan`. One linter or test runner after another is only another check.
 */
export function findStandIn(failed: Command, later: Command, names: string | undefined): Change | undefined {
  const [[program, ...before], [, ...after]] = [failed.inner, later.inner];
  const standsIn = names === program && before.length > 0 && before.join() === after.join() &&
    !commandJob(failed) && !commandJob(later) && printsContent(failed.inner) === printsContent(later.inner);
  return standsIn ? { ...launcherChange(failed, later, 1), added: [], env: [] } : undefined;
}

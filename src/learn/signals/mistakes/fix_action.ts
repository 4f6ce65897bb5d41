// What to do, in words: the parts of a fix that most sessions used, as they typed them.
import { type Correction, MAX_CONDITION_TEXT } from "../../../knowledge/condition.ts";
import { isFlag } from "../../../text/shell/wrappers.ts";
import { codeSpan, type Command } from "../command.ts";
import { bySupport, countSessions } from "../signal.ts";
import type { Attempt } from "./attempts.ts";
import type { Change } from "./change.ts";
import { commonStep, droppedWrapper, fixParts } from "./fixes.ts";
import { MIN_SESSIONS } from "./lesson.ts";

/** The parts of the fix that most of the sessions used. */
export interface Fix extends Change {
  /** The wrapper that the fix only takes away. */
  wrapper?: string;
  steps: string[];
}

/** The value that more than half of the sessions share. */
export function majorityValue(
  attempts: readonly Attempt[],
  read: (attempt: Attempt) => string | undefined,
): string | undefined {
  const [best] = bySupport(attempts, read);
  return best && best.sessions * 2 > countSessions(attempts) ? best.value : undefined;
}

export function sharedParts(attempts: readonly Attempt[]): Fix {
  const total = countSessions(attempts);
  const parts = bySupport(attempts, fixParts)
    .filter(({ sessions }) => sessions * 2 >= total && sessions >= Math.min(total, MIN_SESSIONS));
  const of = (kind: string) =>
    parts.flatMap(({ value }) => value.startsWith(`${kind} `) ? value.slice(kind.length + 1) : []);
  const [start] = bySupport(attempts, ({ replaced }) => replaced);
  // Agents replace a missing flag in several ways, and any that two of them found will do.
  const [substitute] = of("drop").length > 0 ? bySupport(attempts, ({ added }) => added) : [];
  return {
    replaced: start?.value,
    launcher: start?.items[0]?.launcher,
    wrapper: start && droppedWrapper(start.items[0]!),
    removed: majorityValue(attempts, ({ removed }) => removed),
    added: of("add").length === 0 && substitute && substitute.sessions >= MIN_SESSIONS
      ? [substitute.value]
      : of("add"),
    env: of("env"),
    steps: of("step"),
  };
}

/** The arguments as the agents typed them: with `=` if any used that, and a place for a name that each gave. */
function shownArguments(added: readonly string[], attempts: readonly Attempt[]): string[] {
  const spelled = added.map((unit) => {
    const joined = unit.replace(" ", "=");
    return attempts.some(({ worked }) => worked.words.includes(joined)) ? joined : unit;
  });
  const needsName = added.length > 0 &&
    attempts.every((it) => it.added.some((unit) => !isFlag(unit) && !added.includes(unit)));
  return needsName ? [...spelled, "<name>"] : spelled;
}

function describeSteps(steps: readonly string[], command: string): string {
  const [only = ""] = steps;
  if (steps.length === 1 && only.startsWith("cd ")) {
    return `Run ${command} from ${only === "cd ." ? "the project's top folder" : codeSpan(only.slice(3))}.`;
  }
  return `Run ${steps.map((step) => codeSpan(step)).join(" and ")} first, then ${command} again.`;
}

function describeParts(
  { launcher, replaced, wrapper, removed, added, env, steps }: Fix,
  head: string,
  error?: string,
): string {
  const quoted = error && ` with "${error}"`;
  const fails = error === undefined ? "" : `, which fails${quoted}`;
  const target = head ? codeSpan(head) : "the command";
  if (steps.length > 0) return describeSteps(steps, target);
  if (wrapper !== undefined) {
    const otherwise = error === undefined ? "" : `, or it fails${quoted}`;
    return `Run ${launcher ? codeSpan(launcher) : "the command"} without ${codeSpan(wrapper)}${otherwise}.`;
  }
  if (launcher !== undefined) return `Run ${codeSpan(launcher)} instead of ${codeSpan(replaced)}${fails}.`;
  if (removed !== undefined && !isFlag(removed)) {
    return `Run ${codeSpan(...env, head, ...added)} instead${error ? `, to avoid "${error}"` : ""}.`;
  }
  const others = [...env, ...added];
  if (removed !== undefined) {
    const order = others.length > 0 ? `Use ${codeSpan(...others)} instead of` : "Leave out";
    return `${order} ${codeSpan(removed)}${fails}.`;
  }
  const adding = `${codeSpan(...added)} to ${target}`;
  const change = env.length === 0
    ? `Add ${adding}`
    : `Set ${codeSpan(...env)} ${added.length > 0 ? `and add ${adding}` : `for ${target}`}`;
  return `${change}${error ? `, or it stops${quoted}` : ""}.`;
}

/** Where another program also takes another first word, its name is not all: `uv add` for `pip install`. */
function withSubcommands(
  { launcher, replaced }: Fix,
  attempts: readonly Attempt[],
): Pick<Fix, "launcher" | "replaced"> | undefined {
  if (launcher === undefined || replaced === undefined) return undefined;
  // In `npm run test` and `pnpm test`, the word has only moved.
  const ownWord = ({ words }: Command, start: string, other: Command) =>
    [words[start.split(" ").length]].find((word) => !other.words.includes(word ?? ""));
  const changed = attempts.filter(({ command, worked }) => command.program !== worked.program);
  const from = majorityValue(changed, ({ command, worked }) => ownWord(command, replaced, worked));
  const to = majorityValue(changed, ({ command, worked }) => ownWord(worked, launcher, command));
  return from && to && from !== to
    ? { launcher: `${launcher} ${to}`, replaced: `${replaced} ${from}` }
    : undefined;
}

/** `head` is empty where the trigger names several commands. `error` is given where it names none. */
export function describeFix(fix: Fix, attempts: readonly Attempt[], head: string, error?: string): string {
  const steps = fix.steps.map((name) => commonStep(name, attempts));
  const forms = withSubcommands(fix, attempts);
  return describeParts({ ...fix, ...forms, added: shownArguments(fix.added, attempts), steps }, head, error);
}

/** The fix as an edit of the command line. Undefined if it takes another step, or a word that varies. */
export function toCorrection(fix: Fix, attempts: readonly Attempt[]): Correction | undefined {
  const { launcher, replaced, removed, env, steps } = { ...fix, ...withSubcommands(fix, attempts) };
  const added = shownArguments(fix.added, attempts).join(" ") || undefined;
  const change = launcher === undefined
    ? { remove: removed, add: added }
    : { remove: replaced, add: launcher };
  const correction = { ...change, prefix: env.join(" ") || undefined };
  const text = Object.values(correction).join("");
  return steps.length > 0 || /…|<\w+>/.test(text) || text.length > MAX_CONDITION_TEXT
    ? undefined
    : correction;
}

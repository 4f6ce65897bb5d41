// From each session's way past a failure to the fixes that sessions have in common. One fix is one lesson.
import { testProgram } from "../../capture/shell/programs.ts";
import { isFlag } from "../../../text/shell/wrappers.ts";
import { beginsWith, type Command, wrapperWords } from "../command.ts";
import { bySupport, countSessions } from "../signal.ts";
import { GAP, isSameMessage, sharedStart } from "../../../text/template.ts";
import type { Attempt } from "./attempts.ts";
import { blamesCall, type Failure, isVague, sharedError } from "./failures.ts";
import { MIN_SESSIONS } from "./lesson.ts";

export interface SharedFix {
  /** Names the fix, such as `step bun install`. */
  key: string;
  /** The recoveries that used it. */
  attempts: Attempt[];
  /** Every failure that it would have fixed, also where the session never found it. */
  failures: Failure[];
}

export function stepName({ head, inner, program }: Command): string {
  if (program === "cd") return `cd ${inner[1]!.replace(/^\.\/(?=.)|(?<=.)\/$/g, "")}`;
  if (/^(?:source|\.)$/.test(head)) return `source ${inner[1]?.replace(/^\.\//, "")}`;
  return program === "export" ? inner.join(" ") : head;
}

/** The wrapper that a change only takes away: `rtk` from `rtk bun`. */
export function droppedWrapper({ command, worked, launcher }: Attempt): string | undefined {
  const dropped = launcher !== undefined && worked.program === command.program &&
    worked.words[0] !== command.words[0] &&
    wrapperWords(command).join().endsWith(wrapperWords(worked).join());
  return dropped ? wrapperWords(command)[0] : undefined;
}

/** The parts of a fix, each marked with its kind. To leave a flag out is a fix by itself. */
export function fixParts(attempt: Attempt): string[] {
  const { launcher, removed, added, env, steps } = attempt;
  const wrapper = droppedWrapper(attempt);
  if (launcher !== undefined) return [wrapper ? `without ${wrapper}` : `launcher ${launcher}`];
  return [
    ...(removed !== undefined && isFlag(removed) ? [`drop ${removed}`] : []),
    ...added.map((unit) => `add ${unit}`),
    ...env.map((word) => `env ${word}`),
    ...steps.map((step) => `step ${stepName(step)}`),
  ];
}

/** A step, a variable or a dropped wrapper can fix any program. An argument belongs to one. */
function fixKeys(attempt: Attempt): string[] {
  return fixParts(attempt).map((part) => /^(?:add|drop) /.test(part) ? `${attempt.program}: ${part}` : part);
}

/** The folder that the error itself names. */
export function namedFolder({ error: { names } }: Failure): string | undefined {
  if (!names?.includes("/") || isFlag(names)) return undefined;
  return names.split("/").findLast((segment) => /^[\w-]+$/.test(segment));
}

/** One cause has one fix: the one that most of its sessions used. */
function bestForEachCause(attempts: readonly Attempt[]): { key: string; items: Attempt[] }[] {
  const overall = new Map(bySupport(attempts, fixKeys).map(({ value, sessions }) => [value, sessions]));
  return [...Map.groupBy(attempts, ({ cause }) => cause).values()].flatMap((ofCause) => {
    const ranked = bySupport(ofCause, fixKeys);
    // A vague cause stands for many, each of which may have its own fix.
    const best = isVague(ofCause[0]!)
      ? ranked
      : ranked.filter(({ sessions }) => sessions === ranked[0]!.sessions);
    const taken = new Set<Attempt>();
    return best.sort((a, b) => b.sessions - a.sessions || overall.get(b.value)! - overall.get(a.value)!)
      .map(({ value, items }) => ({
        key: value,
        items: items.filter((it) => !taken.has(it) && taken.add(it)),
      }))
      .filter(({ items }) => items.length > 0);
  });
}

/** Two sessions that took one step for unlike errors of unlike commands share only a coincidence. */
function recurs(attempts: readonly Attempt[]): boolean {
  const [commonest] = bySupport(attempts, ({ cause }) => cause);
  const { error, command } = commonest!.items[0]!;
  const like = attempts.filter((it) =>
    it.cause === commonest!.value || isSameMessage(it.error.message, error.message) ||
    (it.command.head === command.head && (blamesCall(it) || testProgram(command.inner) === undefined))
  );
  return countSessions(like) >= MIN_SESSIONS;
}

export function findSharedFixes(
  attempts: readonly Attempt[],
  byCause: ReadonlyMap<string, Failure[]>,
): SharedFix[] {
  const fixes = Map.groupBy(bestForEachCause(attempts), ({ key }) => key);
  const rivals = Map.groupBy(attempts, ({ cause }) => cause);
  return [...fixes].flatMap(([key, parts]): SharedFix | [] => {
    const attempts = parts.flatMap(({ items }) => items);
    const failures = parts.flatMap(({ items }) => {
      const all = byCause.get(items[0]!.cause)!;
      // One session's fix speaks for the others only if it takes away the very word that the error names.
      const speaksForAll = countSessions(items) >= MIN_SESSIONS || countSessions(all) <= MIN_SESSIONS ||
        items.some(removesNamedWord);
      return speaksForAll && !isVague(items[0]!) ? all : items;
    });
    const isOnlyWay = attempts.every(removesNamedWord) &&
      parts.every(({ items }) => rivals.get(items[0]!.cause)!.every((it) => fixKeys(it).includes(key)));
    const isShared = recurs(attempts) || (isOnlyWay && countSessions(failures) >= MIN_SESSIONS);
    if (!isShared) return [];
    const shared = key === "step rm" ? sharedError(failures) : "";
    const related = shared ? [...byCause.values()].flat().filter((it) => namesSameFolder(shared, it)) : [];
    return { key, attempts, failures: [...failures, ...related] };
  }).sort((a, b) => countSessions(b.attempts) - countSessions(a.attempts));
}

export function removesNamedWord({ error: { names, class: kind }, removed, replaced }: Attempt): boolean {
  if (kind === "missing-program") return replaced !== undefined;
  return names !== undefined &&
    [removed, replaced].some((words) => words?.split(" ").includes(names.split("=")[0]!));
}

/** Errors about one leftover folder differ in all else: the package that is missing, the command that met it. */
function namesSameFolder(shared: string, { error }: Failure): boolean {
  const folder = /[\w.-]+\/[\w./-]+\/(?=…)/.exec(shared)?.[0];
  return folder !== undefined && !error.inSource && error.message.includes(folder);
}

/** The step as most sessions ran it, or with only the words that all of them gave it. */
export function commonStep(name: string, attempts: readonly Attempt[]): string {
  if (/^(?:cd|source) /.test(name)) return name;
  const uses = attempts.flatMap(({ call, steps }) =>
    steps.filter((it) => stepName(it) === name).map((step) => ({ call, step }))
  );
  const [usual] = bySupport(uses, ({ step }) => step.words.join(" "));
  // Paths whose masked ends read alike were seldom the same.
  const varies = (text: string) => text.includes(`/${GAP}`);
  const isUsual = usual!.sessions >= MIN_SESSIONS && usual!.sessions * 2 >= countSessions(uses);
  if (isUsual && !varies(usual!.value)) return usual!.value;
  const lines = uses.map(({ step }) => step.words);
  const shared = lines[0]!.filter((word) => !varies(word) && lines.every((words) => words.includes(word)));
  const own = lines.map((words) => words.find((word) => !shared.includes(word) && !isFlag(word)));
  if (own.some((word) => word === undefined)) return shared.join(" ");
  const paths = own.map((word) => word!.replace(/^\.\//, ""));
  const start = sharedStart(paths);
  if (start) return [...shared, start.replace(GAP, "*")].join(" ");
  const choices = [...new Set(uses.map(({ step }) => step.words.join(" ")))];
  return choices.length <= 2 && !beginsWith(name, "git")
    ? choices.join("` or `")
    : [...shared, "<name>"].join(" ");
}

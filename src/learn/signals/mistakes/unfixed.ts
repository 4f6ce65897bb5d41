// Recurring mistakes that no session fixed: a guard's own advice, or an open question for the person.
import { groupAlike } from "../../../text/groups.ts";
import { printsContent, runsInlineCode } from "../../capture/shell/programs.ts";
import { codeSpan, type CommandReader } from "../command.ts";
import { commandJob, taskName } from "../jobs.ts";
import type { Session } from "../sessions.ts";
import { bySupport, countSessions } from "../signal.ts";
import { commonTemplate, isSameMessage } from "../../../text/template.ts";
import {
  blamesOperand,
  describeCalls,
  type Failure,
  isFailedTest,
  isVague,
  listPrograms,
  sharedError,
} from "./failures.ts";
import { MIN_SESSIONS, type MistakeLesson } from "./lesson.ts";
import { didItsJob } from "./attempts.ts";
import { isTransient, looksAround } from "./remedies.ts";

/** An open question asks for the person's time, so it needs this many sessions, or this many calls in two. */
const COSTLY_SESSIONS = 3;
const COSTLY_CALLS = 5;
const DETOUR_CALLS = 3;
const MAX_GROUPS_PER_COMMAND = 50;
const MIN_SHARED_CHARS = 30;

/** States of a repository that come with the work, and that every agent knows its way out of. */
const EVERYDAY_GIT =
  /conflict|could not apply|nothing (?:added )?to commit|no changes added|not staged|unstaged|pathspec|already exists|no stash|local changes|no checks reported|not fully merged|no upstream/i;

export function isEverydayGit({ program, error }: Failure): boolean {
  return /^(?:git|gh)$/.test(program) && EVERYDAY_GIT.test(error.message);
}

/** Whether it could be a lesson at all, as opposed to a fault in the code, a guess at a path or a hiccup. */
export function mayTeach(failure: Failure): boolean {
  const { error, command, program } = failure;
  // One test that fails in session after session, and that nobody fixes, was broken before them.
  if (isFailedTest(failure)) return true;
  // A run that selects no test, with no fix in common, is a mistyped name.
  if (isVague(failure) || error.routine || isTransient(error) || failure.call.facts.test?.count === 0) {
    return false;
  }
  // A throw-away script has its own bugs, but a module that it lacks is lacking for the next one too.
  const isScript = command && runsInlineCode(command.inner);
  if (isScript && !error.blocked && !/module|not found/i.test(error.message)) return false;
  const guessesPath = blamesOperand(failure) && (program === "cd" || printsContent(command!.inner));
  return !guessesPath && !isEverydayGit(failure);
}

function isSameSentence({ error: first }: Failure, { error }: Failure): boolean {
  return isSameMessage(first.message, error.message) &&
    (error.blocked || commonTemplate([first.message, error.message]).length >= MIN_SHARED_CHARS);
}

/** Groups by cause. Causes that are each met once may be one sentence with another name in it. */
export function groupByMistake(failures: readonly Failure[]): Failure[][] {
  const causes = [...Map.groupBy(failures, ({ cause, call }) => `${call.tool?.name}\n${cause}`).values()];
  const rare = causes.filter((it) =>
    countSessions(it) < MIN_SESSIONS && !isVague(it[0]!) && !it[0]!.error.names?.includes("/")
  );
  const merged = [...Map.groupBy(rare, ([first]) => first!.command?.head ?? first!.program).values()]
    .flatMap((same) => groupAlike(same, ([a], [b]) => isSameSentence(a!, b!), MAX_GROUPS_PER_COMMAND))
    .map((group) => group.flat());
  return [...causes, ...merged].filter((it) => countSessions(it) >= MIN_SESSIONS);
}

/** Tasks that ran the tests in several sessions, whole, and never gave this error. A lead, and no proof. */
function workingAlternatives(
  failures: readonly Failure[],
  sessions: readonly Session[],
  parse: CommandReader,
): string[] {
  const areJobs = failures.every(({ command }) => command && commandJob(command));
  if (!areJobs || !failures.some(({ call }) => call.facts.test)) return [];
  const failing = new Set(failures.map(({ command }) => taskName(command!)));
  const runs = sessions.flatMap(({ calls }) => calls)
    .filter(({ facts }) => facts.test?.passed && facts.outcome === "passed")
    .flatMap((call) => {
      const [command, other] = (call.facts.commands ?? []).map(parse).filter(commandJob);
      const isWhole = command && !other && command.head === command.inner.join(" ");
      return isWhole && !failing.has(taskName(command)) && command.program === failures[0]!.program
        ? { call, command }
        : [];
    });
  return bySupport(runs, ({ command }) => taskName(command)).filter((it) => it.sessions >= MIN_SESSIONS)
    .slice(0, 2)
    .map(({ items }) => codeSpan(...items[0]!.command.words));
}

/** What a guard or a tool says to do instead, in the whole sentences after its refusal. */
function findRefusalAdvice(failures: readonly Failure[]): string | undefined {
  const message = commonTemplate(failures.slice(0, 20).map(({ error }) => error.message));
  const [, ...sentences] = message.replace(/ \(e\.g\. [^)]*\)/g, "").split(/(?<=\S[.!]) +(?=\p{Lu})/u);
  const whole = sentences.filter((sentence) => !sentence.includes("…")).join(" ");
  return /\b(?:use|call|run|edit|pass|set|instead)\b/i.test(whole) ? whole : undefined;
}

/** The same program's other command, with which several sessions went on. A lead, and no proof. */
function findDetour(failures: readonly Failure[], parse: CommandReader): string | undefined {
  const [detour] = bySupport(failures, ({ command, following }) => {
    const next = following().slice(0, DETOUR_CALLS).filter(didItsJob)
      .flatMap(({ facts }) => facts.commands?.map(parse) ?? [])
      .find(({ program }) => program === command?.program);
    const isOther = next && next.head !== command!.head && commandJob(next) === commandJob(command!);
    return isOther && !looksAround(next) ? next.head : undefined;
  });
  return detour && detour.sessions >= MIN_SESSIONS
    ? ` ${detour.sessions} sessions went on with ${codeSpan(detour.value)}.`
    : undefined;
}

export function wordUnfixed(
  failures: readonly Failure[],
  sessions: readonly Session[],
  parse: CommandReader,
): MistakeLesson {
  const { cause, error: { blocked }, call } = failures[0]!;
  const [subject, error] = [describeCalls(failures), sharedError(failures)];
  const lesson = {
    key: `${call.tool?.name ?? "shell"}: ${cause}`,
    domain: "tooling" as const,
    pattern: { head: "", programs: listPrograms(failures), errors: [error], fix: [] },
    failures,
  };
  const advice = (blocked || call.tool) && findRefusalAdvice(failures);
  if (advice) {
    const trigger = `When about to make a call that is refused with "${error}"`;
    const usefulness = blocked || countSessions(failures) > MIN_SESSIONS ? 0.85 : 0.45;
    return { ...lesson, trigger, action: `Do not try it. ${advice}`, usefulness };
  }
  // A guard that states its rule has worded the lesson itself.
  if (blocked && /\b(?:must|should|is required)\b/.test(error) && !error.includes("…")) {
    const action = `Keep this rule, or the call is refused: "${error}".`;
    return { ...lesson, trigger: `When about to use ${subject}`, action, usefulness: 0.85 };
  }
  const isCostly = countSessions(failures) >= COSTLY_SESSIONS ||
    (failures.length >= COSTLY_CALLS && !isVague(failures[0]!));
  const leads = workingAlternatives(failures, sessions, parse);
  const lead = leads.length > 0
    ? ` ${leads.join(" and ")} ran the tests without it.`
    : findDetour(failures, parse) ?? "";
  return {
    ...lesson,
    trigger: `When ${subject} ${blocked ? "is refused" : "fails"} with "${error}"`,
    action: `No fix is known yet for this error.${lead} What should an agent do?`,
    usefulness: isCostly ? 0.6 : 0.4,
    needsWording: true,
  };
}

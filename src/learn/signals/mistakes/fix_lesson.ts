// The lesson for a fix that sessions share: when it applies, and how to know its mistake again.
import { groupAlike } from "../../../text/groups.ts";
import { testProgram } from "../../capture/shell/programs.ts";
import { isFlag } from "../../../text/shell/wrappers.ts";
import { codeSpan, comparableWords } from "../command.ts";
import { isFixer } from "../jobs.ts";
import { bySupport, countSessions } from "../signal.ts";
import { GAP, isSameMessage, sharedStart } from "../../../text/template.ts";
import type { Attempt } from "./attempts.ts";
import { isEmptyChange } from "./change.ts";
import {
  blamesCall,
  describeCalls,
  type Failure,
  listPrograms,
  sharedError,
  sharedHead,
} from "./failures.ts";
import { describeFix, type Fix, majorityValue, sharedParts, toCorrection } from "./fix_action.ts";
import { namedFolder, removesNamedWord, type SharedFix, stepName } from "./fixes.ts";
import { MIN_SESSIONS, type MistakeLesson } from "./lesson.ts";
import type { Pattern, PatternIndex } from "./pattern.ts";
import { isEverydayGit } from "./unfixed.ts";

/** How many errors and failed command lines a pattern keeps. */
const MAX_KEPT = 5;
const HABIT_SESSIONS = 4;

/** All that is known of one lesson before its situation is chosen. */
interface Subject extends SharedFix {
  fix: Fix;
  errors: { text: string; sessions: number }[];
  pattern: Pattern;
}

type Situation = Pick<MistakeLesson, "trigger" | "action" | "pattern"> & { domain?: "testing" | "tooling" };

/** The errors of the failures, with like ones as one, commonest first. */
function sharedErrors(failures: readonly Failure[]): { text: string; sessions: number }[] {
  const causes = bySupport(failures, ({ cause }) => cause).map(({ items }) => items);
  return groupAlike(causes, ([a], [b]) => isSameMessage(a!.error.message, b!.error.message), MAX_KEPT)
    .map((group) => ({ text: sharedError(group.flat()), sessions: countSessions(group.flat()) }))
    .sort((a, b) => Number(a.text === "") - Number(b.text === "") || b.sessions - a.sessions);
}

/** Where a form of the command is wrong only at times, what its failed uses share says when: `cmd::…`. */
function sharedOperand(failures: readonly Failure[]): string | undefined {
  const operands = failures.flatMap(({ call, command }) => {
    const word = command?.inner.slice(1).find((word) => !isFlag(word) && /\w(?:::|\/)\w/.test(word));
    return word ? { call, word } : [];
  });
  const [commonest] = bySupport(operands, ({ word }) => word.split(/::|\//)[0]);
  const isShared = commonest && commonest.sessions >= countSessions(failures) * 0.75;
  return isShared ? sharedStart(commonest.items.map(({ word }) => word)) : undefined;
}

/** A form that the error names, or that never works, can be warned of before it runs. */
function wrongForm({ attempts, fix, errors, pattern }: Subject, index: PatternIndex): Situation | undefined {
  const { head } = pattern;
  const { wrapper, replaced, removed } = fix;
  const lacksWrapper = wrapper !== undefined && attempts.some(({ error }) => error.names === wrapper);
  const program = lacksWrapper ? wrapper : replaced;
  if (program === undefined && removed === undefined) return undefined;
  const form = { ...pattern, ...program === undefined ? { removed } : { head: program, program } };
  // That `npm run e2e` needs a display says nothing of `npm`.
  const neverWorks = () => (program === undefined || !head.includes(" ")) && index.passes(form).length === 0;
  if (!attempts.some(removesNamedWord) && !neverWorks()) return undefined;
  const { command } = attempts[0]!;
  const skipsSubcommand = command.head !== head && command.inner.indexOf(removed?.split(" ")[0] ?? "") > 1 &&
    !command.head.includes(removed!);
  const wrong = program === undefined
    ? codeSpan(head, skipsSubcommand ? GAP : undefined, removed)
    : codeSpan(program);
  const worded = lacksWrapper ? { ...fix, launcher: undefined } : fix;
  const action = describeFix(worded, attempts, head, errors[0]!.text);
  return { trigger: `When about to run ${wrong}`, action, pattern: form };
}

/** A folder is the situation where the error keeps naming the same one. */
function wrongFolder({ attempts, fix, errors, pattern }: Subject): Situation | undefined {
  // An editing command names its file in any error.
  const blamesFolder = attempts.every((it) => blamesCall(it) && !it.call.facts.mayEdit);
  const folder = fix.steps.length === 0 && blamesFolder && majorityValue(attempts, namedFolder);
  if (!folder) return undefined;
  const isTest = attempts.every(({ command }) => testProgram(command.inner));
  return {
    domain: isTest ? "testing" : "tooling",
    trigger: `When running ${isTest ? "the tests under" : `${codeSpan(pattern.head)} on`} ${folder}/`,
    action: describeFix(fix, attempts, pattern.head, errors[0]!.text),
    pattern: { ...pattern, folder },
  };
}

/** Otherwise only the error tells the situation. */
function afterError({ attempts, failures, fix, errors, pattern }: Subject): Situation {
  const { head, step } = pattern;
  const lines = bySupport(attempts, (it) => it.command.text).slice(0, MAX_KEPT).map(({ value }) => value);
  // `cargo fmt` fixes `cargo fmt --check`, and only the flags tell the two apart.
  const calls = step === head && attempts.every(({ steps }) => steps.some(isFixer))
    ? codeSpan(lines[0])
    : head && fix.removed
    ? codeSpan(head, fix.removed, sharedOperand(failures))
    : describeCalls(failures);
  const quoted = errors.filter(({ text, sessions }, at) => text && (at === 0 || sessions >= MIN_SESSIONS))
    .slice(0, 2).map(({ text }) => `"${text}"`).join(" or ");
  const ranNothing = attempts.every(({ call }) => call.facts.test?.count === 0);
  return {
    trigger: `When ${calls} ${ranNothing ? "runs 0 tests" : `fails${quoted && ` with ${quoted}`}`}`,
    action: describeFix(fix, attempts, step === undefined || calls === codeSpan(head) ? head : ""),
    // Whether a git command works depends on the state of the repository, so one that works disproves nothing.
    pattern: { ...pattern, bare: head.startsWith("git") ? undefined : lines },
  };
}

function describeAttempt({ command, worked, steps, error }: Attempt): string {
  const remedy = (steps.length > 0 ? steps : [worked]).map(({ text }) => codeSpan(text)).join(", ");
  const quoted = error.silent ? "" : ` with "${error.message}"`;
  return `${remedy} worked after ${codeSpan(command.head)} failed${quoted}`;
}

export function wordFix(shared: SharedFix, index: PatternIndex): MistakeLesson | undefined {
  const { key, attempts, failures } = shared;
  const fix = sharedParts(attempts);
  const { launcher, removed, added, env, steps } = fix;
  if (isEmptyChange(fix) && steps.length === 0) return undefined;
  const errors = sharedErrors(failures);
  const pattern: Pattern = {
    head: ` ${sharedHead(failures)} `.replace(` ${removed} `, " ").trim(),
    programs: listPrograms([...failures, ...attempts.map(({ worked }) => worked)]),
    errors: errors.map(({ text }) => text),
    fix: [...comparableWords(launcher?.split(" ") ?? []), ...added, ...env],
    step: attempts.flatMap((it) => it.steps).find((step) => stepName(step) === steps.at(-1))?.head,
    correction: toCorrection(fix, attempts),
  };
  const subject = { ...shared, fix, errors, pattern };
  // Any agent knows to go back to the top folder, and only a habit of leaving it is worth a lesson.
  const isObvious = steps.join() === "cd ."
    ? countSessions(failures) < HABIT_SESSIONS
    : failures.every(isEverydayGit);
  return {
    key,
    domain: "tooling",
    usefulness: isObvious ? 0.4 : errors[0]!.text === "" ? 0.7 : 1,
    failures,
    notes: new Map(attempts.map((it) => [it.call, describeAttempt(it)])),
    ...wrongForm(subject, index) ?? wrongFolder(subject) ?? afterError(subject),
  };
}

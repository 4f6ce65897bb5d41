// How a session got past a failed command: by a change of the command, a step before it, an edit or a retry.
import { printsContent } from "../../capture/shell/programs.ts";
import { isFlag } from "../../../text/shell/wrappers.ts";
import type { Command, CommandReader } from "../command.ts";
import { commandJob, isFixer } from "../jobs.ts";
import type { ToolCall } from "../sessions.ts";
import { type Change, changeBetween, findStandIn, isEmptyChange, sharesStem } from "./change.ts";
import {
  blamesCall,
  blamesOperand,
  callError,
  commandTexts,
  type Failure,
  isFailedTest,
  isVague,
} from "./failures.ts";
import { evadesCheck, isRemedy, isTransient, selectsLess } from "./remedies.ts";

const MAX_STEPS = 2;

/** A failed command, and how its session made it work. */
export interface Attempt extends Change, Failure {
  command: Command;
  worked: Command;
  /** What was run in between, where the command itself stayed the same. */
  steps: Command[];
}

/** `edit`: it worked after the code was changed, which is ordinary work and no mistake. */
export type Recovery = Attempt | "edit" | undefined;

/** Whether it did its job. A check that finds faults has, but one that ran no test has not. */
export function didItsJob(call: ToolCall): boolean {
  const error = callError(call);
  return call.facts.test?.count !== 0 && (error === undefined || error.inSource === true);
}

/** A build that would not start is given a file at the top of the project, such as `Shop.sln`, to build from. */
function namesBuildFile(failure: Failure, { added }: Change): boolean {
  return failure.command !== undefined && commandJob(failure.command) === "build" && !isVague(failure) &&
    added.length === 1 && /^\w[\w.-]*\.\w+$/.test(added[0]!);
}

/** Whether the later run covers less than the one that failed. */
function checksLess(failure: Failure, { added, removed }: Change, later: ToolCall): boolean {
  const [before, after] = [failure.call.facts.test?.count, later.facts.test?.count];
  if (before === 0 || removed === failure.error.names && removed !== undefined) return false;
  if (before !== undefined && after !== undefined && after < before) return true;
  const narrows = added.some((unit) => selectsLess(unit) || /^[\w.][^=]*$/.test(unit));
  return narrows && commandJob(failure.command!) !== undefined && !blamesCall(failure);
}

/** Whether the change of arguments can be why the error went. */
function explains(failure: Failure, { removed, added }: Change): boolean {
  if (blamesCall(failure) || (removed === undefined && added.length === 0)) return true;
  // Tests that ran and failed may pass on any second run, whatever its flags.
  if (isVague(failure) || failure.call.facts.test?.failing) {
    return added.some((unit) => isFlag(unit) && sharesStem(unit, failure.error.message));
  }
  return added.some(isFlag) || (removed !== undefined && added.length > 0);
}

export function findRecovery(failure: Failure, parse: CommandReader): Recovery {
  const { call, error, command } = failure;
  if (!command || command.program === "cd" || error.blocked || error.routine || isTransient(error)) {
    return undefined;
  }
  // Looking for a file in the wrong place is no fault of the command.
  if (printsContent(command.inner) && !call.facts.mayEdit && blamesOperand(failure)) return undefined;
  const own = commandTexts(call);
  const mustPass = isVague(failure) || call.facts.test?.failing !== undefined;
  const steps: Command[] = [];
  let edited = false;
  for (const later of failure.following()) {
    edited ||= later.edit !== undefined || later.facts.mayEdit === true;
    const laterError = callError(later);
    // The same error again: what was tried so far did not help, and that failure has its own recovery.
    if (laterError?.message === error.message && !error.silent) {
      return edited && !blamesCall(failure) && !isFailedTest(failure) ? "edit" : undefined;
    }
    const works = didItsJob(later) && !(mustPass && laterError);
    for (const worked of works ? commandTexts(later).map(parse) : []) {
      // `cargo fmt` after `cargo fmt --check` is a step towards the check, and no other form of it.
      const isStep = isFixer(worked) && !isFixer(command) && !blamesCall(failure);
      const change = !isStep &&
        (changeBetween(command, worked, error.names, later.facts.test !== undefined) ??
          findStandIn(command, worked, error.names));
      if (!change) {
        if (!own.includes(worked.text) && !steps.includes(worked) && isRemedy(worked, failure)) {
          steps.push(worked);
        }
        continue;
      }
      if (edited && !blamesCall(failure)) return "edit";
      const buildsAll = namesBuildFile(failure, change);
      if (!buildsAll && checksLess(failure, change, later)) continue;
      const isExplained = buildsAll || explains(failure, change);
      const fix = isExplained ? change : { ...change, removed: undefined, added: [] };
      // After a step, a change that the error did not ask for is more likely chance than the step is.
      const isByChange = !isEmptyChange(fix) && (steps.length === 0 || blamesCall(failure));
      if (!isByChange && edited) return "edit";
      if (!isByChange && (steps.length === 0 || steps.length > MAX_STEPS)) return undefined;
      const how = isByChange ? { ...fix, steps: [] } : { added: [], env: [], steps };
      return evadesCheck(command, worked, how.steps) ? undefined : { ...failure, ...how, command, worked };
    }
  }
  return edited && error.inSource && !isFailedTest(failure) ? "edit" : undefined;
}

// The conditions by which a guard could know a recurring mistake again.
import { type Condition, MAX_ALTERNATIVES } from "../../../knowledge/condition.ts";
import { literalGlob } from "../../guard/match.ts";
import { GAP } from "../../../text/template.ts";
import type { Conditions } from "../signal.ts";
import type { Pattern } from "./pattern.ts";

/** With no command to go by, a shorter text, such as "not found", would answer any tool's error. */
const MIN_TOOL_ERROR_CHARS = 16;

const toCommand = (...words: (string | undefined)[]) => words.filter(Boolean).join(" ").replaceAll(GAP, "*");

/** The words that show the fix to be made, if the wrong command does not have them all. */
function fixedForm({ fix }: Pattern, wrong: string): string[] | undefined {
  const words = fix.flatMap((unit) => unit.split(" "));
  return words.some((word) => !wrong.split(" ").includes(word)) ? [toCommand(...words)] : undefined;
}

/** The command that the lesson says must fail. */
function beforeCall(pattern: Pattern): Condition | undefined {
  const { head, program, removed, folder, fix, step, correction } = pattern;
  if (step !== undefined || head === "") return undefined;
  if (program !== undefined) {
    return { commands: [toCommand(program)], unless: fixedForm(pattern, program), correction };
  }
  if (removed !== undefined) {
    // In `cargo test -- --nocapture`, the word at fault stays.
    const stays = fix.some((unit) => unit.endsWith(` ${removed}`));
    return {
      commands: [toCommand(head, removed)],
      unless: stays ? fixedForm(pattern, "") : undefined,
      correction,
    };
  }
  const unless = fixedForm(pattern, head);
  if (folder === undefined || !unless) return undefined;
  return { commands: [toCommand(head)], unless, paths: [literalGlob(folder)], correction };
}

function afterFailure(pattern: Pattern): Condition | undefined {
  const { head, programs, correction } = pattern;
  // A failed test's line is keryx's own wording, and a passing run prints the test's name too.
  const errors = pattern.errors.filter((error) => error && !error.startsWith("Failed test: "));
  // Release 1.0.0 did not say, but only clients' tools are named like this.
  if (pattern.tool ?? programs.some((name) => /^(?:[A-Z]|mcp_)/.test(name))) {
    const areTelling = errors.length > 0 && errors.every(({ length }) => length >= MIN_TOOL_ERROR_CHARS);
    return areTelling ? { errors } : undefined;
  }
  // Where no failure named a cause, any failure of that task is the moment.
  if (errors.length === 0) {
    return head.includes(" ") ? { commands: [toCommand(head)], errors: [GAP] } : undefined;
  }
  // Most lines begin with a `cd`, so only its own complaint tells.
  if (programs.join() === "cd") return { commands: programs, errors: errors.map((it) => `cd:${GAP}${it}`) };
  const commands = head && correction?.remove?.startsWith("-")
    ? [toCommand(head, correction.remove)]
    : programs;
  const isFew = commands.length > 0 && commands.length <= MAX_ALTERNATIVES && !commands.includes("");
  return { commands: isFew ? commands : undefined, errors };
}

export function mistakeConditions(pattern: Pattern): Conditions {
  if (pattern.path !== undefined) return { remind: { paths: [`./${literalGlob(pattern.path)}`] } };
  return { stop: beforeCall(pattern), remind: afterFailure(pattern) };
}

// A mistake in a form that can be stored with its lesson and looked for in later sessions.
import * as z from "zod";
import { conditionSchema } from "../../../knowledge/lesson.ts";
import { appendToGroup, groupByEach } from "../../../text/groups.ts";
import { beginsWith, type Command, type CommandReader, comparableWords } from "../command.ts";
import type { Session, ToolCall } from "../sessions.ts";
import type { Occurrence } from "../signal.ts";
import { fitsTemplate } from "../../../text/template.ts";
import { didItsJob } from "./attempts.ts";
import { commandTexts, type Failure, isMissingFile } from "./failures.ts";

export const patternSchema = z.object({
  /** What the failed commands begin with, or the tool's name. Empty for any. */
  head: z.string(),
  /** The programs that the wrong and the right command run, or the tool. None stands for any. */
  programs: z.array(z.string()),
  /** Templates of the errors that the mistake gives. An empty one stands for a failure that names no cause. */
  errors: z.array(z.string()),
  /** The mistake is to start this program, to pass this argument, or to run it bare on this folder. */
  program: z.string().optional(),
  removed: z.string().optional(),
  folder: z.string().optional(),
  /** Otherwise, the command lines that failed. */
  bare: z.array(z.string()).optional(),
  /** The path that was not there. */
  path: z.string().optional(),
  /** The words that a corrected command has, or else the step to run before it. */
  fix: z.array(z.string()),
  step: z.string().optional(),
  /** How the fix is typed, where every word of it is known. */
  correction: conditionSchema.shape.correction,
  /** Whether `programs` are tools other than the shell. */
  tool: z.boolean().optional(),
});

export type Pattern = z.infer<typeof patternSchema>;

/** One command of a call. */
interface Use {
  call: ToolCall;
  command: Command;
  /** The command before it in its session. */
  previous: Use | undefined;
}

function hasWords({ env, words }: Command, units: readonly string[]): boolean {
  const tokens = [...env, ...comparableWords(words)];
  return units.flatMap((unit) => unit.split(" ")).every((token) => tokens.includes(token));
}

/** Whether the lesson says that this very command fails. One that starts from an error says no such thing. */
function isPredicted({ program, removed, folder, bare = [], step }: Pattern, command: Command): boolean {
  if (step !== undefined) return false;
  if (program !== undefined) return beginsWith(command.words.join(" "), program);
  return removed !== undefined
    ? hasWords(command, [removed])
    : folder !== undefined || bare.includes(command.text);
}

function isFixed(pattern: Pattern, { command, previous }: Use): boolean {
  const { fix, step, removed, program, bare } = pattern;
  if (step !== undefined) return [previous, previous?.previous].some((use) => use?.command.head === step);
  if (bare?.includes(command.text) || (program !== undefined && isPredicted(pattern, command))) return false;
  const mustGo = removed !== undefined && !fix.some((unit) => unit.endsWith(` ${removed}`));
  return (fix.length > 0 || mustGo) && hasWords(command, fix) && !(mustGo && hasWords(command, [removed]));
}

function isAbout({ folder, head, program, removed }: Pattern, command: Command): boolean {
  if (folder !== undefined && !command.words.some((word) => word.split("/").includes(folder))) return false;
  // Release 1.0.0 took some wrappers for the program.
  return head === "" || program !== undefined || beginsWith(command.head, head) ||
    beginsWith(command.words.join(" "), head) || (removed !== undefined && command.head.startsWith(head));
}

function hasError(pattern: Pattern, { error, command, call }: Failure): boolean {
  const { errors, path, program, removed } = pattern;
  if (path !== undefined && !(call.tool?.settings ?? error.names)?.includes(path)) return false;
  if (path !== undefined && isMissingFile(error)) return true;
  const named = error.names !== undefined && (program ?? removed)?.split(" ").includes(error.names);
  return (named === true && command !== undefined && isPredicted(pattern, command)) ||
    errors.some((it) => it ? fitsTemplate(error.message, it) : error.silent === true);
}

/** Finds where patterns show in the sessions. Indexed by program, since a window can hold many of both. */
export class PatternIndex {
  private readonly uses = new Map<string, Use[]>();
  private readonly usesInFailedCall = new Map<ToolCall, Use[]>();
  private readonly failuresByProgram: Map<string, Failure[]>;

  constructor(
    sessions: readonly Session[],
    private readonly failures: readonly Failure[],
    parse: CommandReader,
  ) {
    for (const { calls } of sessions) {
      let previous: Use | undefined;
      for (const call of calls) {
        for (const text of commandTexts(call)) {
          previous = { call, command: parse(text), previous };
          appendToGroup(this.uses, previous.command.program, previous);
          if (call.facts.outcome === "failed") appendToGroup(this.usesInFailedCall, call, previous);
        }
      }
    }
    // Also by the first word, which may be a wrapper.
    this.failuresByProgram = groupByEach(failures, (it) => [it.program, it.command?.words[0] ?? it.program]);
  }

  /** The commands that the pattern says must fail, and that passed all the same. */
  passes(pattern: Pattern): Use[] {
    return this.usesIn(pattern).filter((use) =>
      use.call.facts.outcome === "passed" && isPredicted(pattern, use.command) && !isFixed(pattern, use)
    );
  }

  occurrences(pattern: Pattern): Occurrence[] {
    const found = this.failuresIn(pattern).flatMap((failure): Occurrence | [] => {
      const { call, command, error } = failure;
      const use = this.usesInFailedCall.get(call)?.find((it) => it.command === command);
      if (!use || !isFixed(pattern, use)) {
        const namesWrongForm = (pattern.removed ?? pattern.program) !== undefined &&
          pattern.step === undefined;
        return !namesWrongForm || (command && isPredicted(pattern, command)) ? { kind: "mistake", call } : [];
      }
      // A failure that names no cause may have any, and a fault in the code may have come after the fix.
      const tellsNothing = error.silent || error.inSource || (pattern.fix.length === 0 && !pattern.step);
      return tellsNothing
        ? []
        : { kind: "against", call, note: `\`${use.command.text}\` failed in the same way despite the fix` };
    });
    for (const { call, command } of this.passes(pattern)) {
      found.push({ kind: "against", call, note: `\`${command.text}\` worked without the fix` });
    }
    for (const use of this.usesIn(pattern)) {
      if (isFixed(pattern, use) && didItsJob(use.call)) found.push({ kind: "followed", call: use.call });
    }
    // What worked before the first failure, or in a session that also needed the fix, says nothing against it.
    const needed = Map.groupBy(found.filter(({ kind }) => kind === "mistake"), ({ call }) => call.sessionId);
    const [first = ""] = [...needed.values()].map(([it]) => it!.call.at).sort();
    return found.filter(({ kind, call }) =>
      kind !== "against" || (!needed.has(call.sessionId) && call.at > first)
    );
  }

  private usesIn(pattern: Pattern): Use[] {
    return pattern.programs.flatMap((name) => this.uses.get(name) ?? []).filter(({ command }) =>
      isAbout(pattern, command)
    );
  }

  private failuresIn(pattern: Pattern): Failure[] {
    const { programs } = pattern;
    const candidates = programs.length === 0
      ? this.failures
      : new Set(programs.flatMap((name) => this.failuresByProgram.get(name) ?? []));
    return [...candidates].filter((failure) =>
      (!failure.command || isAbout(pattern, failure.command)) && hasError(pattern, failure)
    );
  }
}

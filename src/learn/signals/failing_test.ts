// A test command fails, and later passes.
import * as z from "zod";
import { appendToGroup } from "../../text/groups.ts";
import { memoize } from "../../text/memoize.ts";
import { shellQuote } from "../../text/strings.ts";
import { testProgram } from "../capture/shell/programs.ts";
import type { CommandReader } from "./command.ts";
import type { Session, ToolCall } from "./sessions.ts";
import {
  bySupport,
  type Occurrence,
  oncePerSession,
  type Signal,
  type SignalDraft,
  toEvidence,
  toOccurrences,
} from "./signal.ts";

const WEIGHT = 1.5;

interface Run {
  call: ToolCall;
  /** The files edited in its session since the command last ran there. */
  edited: string[];
}

/** A run that failed, with the files edited before the run that then passed. */
type Recovery = Run;

function spelledOut(words: readonly string[]): string {
  return words.map((word) => /[|&;()<>*]/.test(word) ? shellQuote(word) : word).join(" ");
}

/** The runs of each test command, without its variables and a `cd` before it. */
function runsByCommand(sessions: readonly Session[], parse: CommandReader): Map<string, Run[]> {
  const testName = memoize((text: string) => testProgram(parse(text).words) && spelledOut(parse(text).words));
  const runs = new Map<string, Run[]>();
  for (const { calls } of sessions) {
    const edited: string[] = [];
    const seenUpTo = new Map<string, number>();
    for (const call of calls) {
      const { files = [], test, commands = [] } = call.facts;
      edited.push(...files);
      const command = test && test.count !== 0 && (commands.map(testName).find(Boolean) ?? commands.at(-1));
      if (!command) continue;
      appendToGroup(runs, command, { call, edited: [...new Set(edited.slice(seenUpTo.get(command)))] });
      seenUpTo.set(command, edited.length);
    }
  }
  return runs;
}

/** A failure that its own session leaves open is closed by a pass in a later one. */
function recoveriesIn(runs: readonly Run[]): Recovery[] {
  const recoveries: Recovery[] = [];
  let open: ToolCall | undefined;
  for (const { call, edited } of runs) {
    if (!call.facts.test!.passed) open = call;
    else if (open && open.at <= call.at) {
      recoveries.push({ call: open, edited });
      open = undefined;
    }
  }
  return recoveries;
}

function describeRecovery({ call, edited }: Recovery): string {
  const { failing } = call.facts.test!;
  const after = edited.length > 0 ? `after an edit to ${edited.slice(0, 3).join(", ")}` : "again";
  return `${failing ? `"${failing}"` : "The tests"} failed, then passed ${after}`;
}

function buildDraft(command: string, recoveries: Recovery[]): SignalDraft {
  const [file] = bySupport(recoveries, ({ edited }) => edited.toReversed());
  const [test] = bySupport(file?.items ?? recoveries, ({ call }) => call.facts.test!.failing?.split("\n"));
  return {
    domain: "testing",
    key: command,
    trigger: `When \`${command}\` fails`,
    action: file
      ? `Look at \`${file.value}\` first: an edit there fixed ${test ? `"${test.value}"` : "it"} before.`
      : `Fix the cause${test ? `, starting with "${test.value}",` : ""} and run it again until it passes.`,
    // A busy file is edited before many a pass, so even one that recurs proves no cause.
    usefulness: file ? 0.4 : 0.3,
    pattern: { command, file: file?.value },
    evidence: oncePerSession(recoveries).map((it) =>
      toEvidence(it.call, describeRecovery(it), { sourceType: "test", weight: WEIGHT })
    ),
  };
}

/** The advice proved wrong in a session where the file was edited after a failure and never fixed it. */
function occurrencesIn(runs: readonly Run[], file = ""): Occurrence[] {
  const followed = runs.filter(({ call, edited }) => call.facts.test!.passed && edited.includes(file));
  const fixed = new Set(followed.map(({ call }) => call.sessionId));
  const note = `The tests still failed after an edit to ${file}`;
  const failures = runs.flatMap(({ call, edited }, at): Occurrence[] => {
    if (call.facts.test!.passed) return [];
    const before = runs[at - 1]?.call;
    const inVain = before?.sessionId === call.sessionId && !before.facts.test!.passed &&
      edited.includes(file) &&
      !fixed.has(call.sessionId);
    return inVain
      ? [{ kind: "mistake", call }, { kind: "against", call, note }]
      : [{ kind: "mistake", call }];
  });
  return [...failures, ...toOccurrences("followed", followed.map(({ call }) => call))];
}

export const failingToPassingTest: Signal<{ command: string; file?: string }> = {
  names: ["failing-to-passing-test"],
  patternSchema: z.object({ command: z.string(), file: z.string().optional() }),
  read(sessions, parse) {
    const runs = runsByCommand(sessions, parse);
    return {
      drafts: [...runs].flatMap(([command, ofCommand]) => {
        const recoveries = recoveriesIn(ofCommand);
        return recoveries.length > 0 ? [buildDraft(command, recoveries)] : [];
      }),
      occurrences: ({ command, file }) => occurrencesIn(runs.get(command) ?? [], file),
    };
  },
};

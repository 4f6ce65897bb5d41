// Runs a lesson's condition over the stored calls.
import compileGlob from "picomatch/posix.js";
import { join } from "pathe";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import type { Store } from "../../store/host.ts";
import { observationFiles } from "../capture/files.ts";
import { matchCondition, type ParsedCall, toResult } from "../guard/match.ts";
import { callError, commandTexts } from "../signals/mistakes/failures.ts";
import { readSessions, type Session, type ToolCall } from "../signals/sessions.ts";

export interface Replay {
  /** The failed calls that it matches: stopped before they ran, or answered afterwards. */
  stopped: number;
  /** The other calls that it matches. In `remind` mode they only get a reminder. */
  hindered: number;
  failedCalls: number;
  /** With those whose outcome a pipe hid. */
  goodCalls: number;
  /** A few of the calls behind `hindered`. */
  examples: string[];
}

const MAX_EXAMPLES = 3;

function toParsedCall(call: ToolCall): ParsedCall {
  const { commands, files = [], folder = "." } = call.facts;
  const texts = commands && commandTexts(call);
  const error = callError(call);
  return {
    line: texts?.join("; "),
    commands: texts?.map((text) => ({ words: text.split(" ") })) ?? [],
    files,
    edits: files.length > 0,
    result: error && toResult(error.message, "failed"),
    locate: (argument) => join(folder, argument),
    compileGlob,
  };
}

/** The stored commands, edits and failed calls, with equal ones as one. */
export class PastCalls {
  private readonly calls = new Map<string, { parsed: ParsedCall; times: number }>();

  constructor(sessions: readonly Session[]) {
    for (const call of sessions.flatMap(({ calls }) => calls)) {
      const { commands, filters, files, folder, error, outcome } = call.facts;
      if (!commands && !files && !error) continue;
      const key = JSON.stringify([commands, filters, files, folder, error?.message, outcome === "failed"]);
      const known = this.calls.get(key);
      if (known) known.times++;
      else this.calls.set(key, { parsed: toParsedCall(call), times: 1 });
    }
  }

  replay({ condition, action }: Pick<LessonText, "condition" | "action">): Replay {
    const replay: Replay = { stopped: 0, hindered: 0, failedCalls: 0, goodCalls: 0, examples: [] };
    for (const { parsed, times } of this.calls.values()) {
      replay[parsed.result ? "failedCalls" : "goodCalls"] += times;
      const match = condition && matchCondition(condition, parsed, action);
      if (!match) continue;
      replay[parsed.result ? "stopped" : "hindered"] += times;
      const example = match.command?.words.join(" ") ?? parsed.files.join(" ");
      if (!parsed.result && replay.examples.length < MAX_EXAMPLES && !replay.examples.includes(example)) {
        replay.examples.push(example);
      }
    }
    return replay;
  }
}

const cache = new WeakMap<Store, PastCalls>();

/** Read once for a command, however many cards it shows. */
export function readPastCalls(store: Store): PastCalls {
  if (!cache.has(store)) {
    cache.set(store, new PastCalls(readSessions(store, observationFiles(store)).sessions));
  }
  return cache.get(store)!;
}

import { errorMessage } from "../../refusal.ts";
import { pause } from "../../store/timers.ts";
import { oneLine } from "../../text/strings.ts";
import type { Runtime, Turn, TurnResult } from "../runtime.ts";
import type { Failure } from "./records.ts";

/** How long an interrupted runtime has to report its cost and end. */
const GRACE_MS = 17_000;

export class Interruption extends Error {
  constructor(readonly failure: Failure, message: string) {
    super(message);
  }
}

export interface Outcome extends TurnResult {
  failure?: Failure;
}

/** The outcome of a turn that reached no model, or whose cost nobody counted. */
export function withoutResult(failure: Failure, error: string, costUsd: 0 | null): Outcome {
  return { text: "", error, failure, costUsd, messageCount: 0 };
}

/** Runs one turn with a timeout. Always resolves, even if the runtime throws or hangs. */
export async function runTurn(
  runtime: Runtime,
  turn: Omit<Turn, "signal">,
  control: AbortController,
  timeoutSeconds: number,
): Promise<Outcome> {
  const { signal } = control;
  const ended = new AbortController();
  const watchdog = async (): Promise<Outcome> => {
    await pause(timeoutSeconds * 1000, AbortSignal.any([signal, ended.signal]));
    if (!ended.signal.aborted) {
      control.abort(new Interruption("timeout", `timed out after ${timeoutSeconds} s`));
    }
    await pause(GRACE_MS, ended.signal);
    return withoutResult("crashed", "the runtime did not end", null);
  };
  let result: TurnResult;
  try {
    result = await Promise.race([runtime({ ...turn, signal }), watchdog()]);
  } catch (error) {
    result = withoutResult("crashed", errorMessage(error), null);
  } finally {
    ended.abort();
  }
  if (!result.error && result.text.trim() !== "") return result;
  if (signal.reason instanceof Interruption) {
    return { ...result, failure: signal.reason.failure, error: signal.reason.message };
  }
  return {
    ...result,
    failure: "crashed",
    error: oneLine(result.error ?? "the model gave an empty report", 600),
  };
}

// What `shell` and `harness run` both begin with. The shell's first prompt waits for all that this imports.
import { Allowances } from "../../agent/allowances.ts";
import { Meter } from "../../agent/loop/meter.ts";
import { openModel } from "../../agent/providers/model.ts";
import { type ModelChoice, requireModel } from "../../agent/providers/settings.ts";
import { UsageError } from "../../refusal.ts";
import type { Context } from "../command.ts";

export interface RunFlags extends ModelChoice {
  allow: string[];
  /** Empty for the latest. */
  resume?: string;
  noArchive: boolean;
  maxTurns: number;
}

/** What outlasts one session. */
export interface Launch {
  context: Context;
  flags: RunFlags;
  meter: Meter;
  allowances: Allowances;
}

export function prepareLaunch(flags: RunFlags, context: Context): Launch {
  if (flags.noArchive && flags.resume !== undefined) {
    throw new UsageError("--resume continues an archive, and --no-archive keeps none", "Leave one out.");
  }
  if (flags.maxTurns < 1) throw new UsageError("--max-turns must be at least 1", "Give a larger number.");
  const allowances = new Allowances(flags.allow);
  const settings = requireModel(context, flags);
  return { context, flags, allowances, meter: new Meter(openModel(settings), settings) };
}

/** Calls `stop` in place of dying, for as long as `use` runs, so that the session is closed in order. */
export async function catchingSignals<T>(stop: () => void, use: () => Promise<T>): Promise<T> {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, stop);
  try {
    return await use();
  } finally {
    for (const signal of signals) Deno.removeSignalListener(signal, stop);
  }
}

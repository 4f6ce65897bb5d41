import { within } from "../../store/timers.ts";
import { BASE_ENV, pickEnv } from "../child_env.ts";
import { startChild } from "../child_process.ts";
import type { ProbeContext } from "../context.ts";

const KEPT_OUTPUT = 10_000;

/** Runs an argument list with no shell. A command that outlives the timeout is killed. */
export async function execute(
  probe: ProbeContext,
  argv: string[],
): Promise<{ exit: number; output: string }> {
  const { settings, host } = probe;
  // The sandbox grants programs by name, and the allowlist is patterns. `env` starts whichever one matched.
  const starter = host.programs.env;
  if (!starter) return { exit: 127, output: "The program `env` is not on PATH." };
  const env = pickEnv(host.env, [...BASE_ENV, ...settings.remediationEnv]);
  const child = startChild(starter, { args: argv, cwd: settings.workdir, env, stdin: "null" });
  let output = "";
  const read = Promise.allSettled([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      output = (output + text).slice(-2 * KEPT_OUTPUT);
    }
  }));
  const limit = Math.max(30_000, settings.bashTimeoutMs);
  const inTime = await within(limit, child.status);
  if (!inTime) child.kill("SIGKILL");
  const { code } = await child.status;
  // A daemon that the command started may hold the pipes for ever.
  await within(1000, read);
  if (!inTime) output += `\nKilled after ${limit / 1000} s.`;
  const clean = probe.redact(output);
  return { exit: code, output: clean.length > KEPT_OUTPUT ? `…${clean.slice(1 - KEPT_OUTPUT)}` : clean };
}

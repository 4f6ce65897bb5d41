import { within } from "../../store/timers.ts";
import { remediationEnv } from "../child_env.ts";
import type { ProbeContext } from "../context.ts";

const KEPT_OUTPUT = 10_000;

/** Runs an argument list with no shell. A command that outlives the timeout is killed. */
export async function execute(
  probe: ProbeContext,
  argv: readonly string[],
): Promise<{ exit: number; output: string }> {
  const { settings, host } = probe;
  // The sandbox grants programs by name, and the allowlist is patterns. `env` starts whichever one matched.
  const starter = host.programs.env;
  if (!starter) return { exit: 127, output: "The program `env` is not on PATH." };
  const child = new Deno.Command(starter, {
    args: [...argv],
    cwd: settings.workdir,
    clearEnv: true,
    env: remediationEnv(settings, host.env),
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  let output = "";
  const read = Promise.allSettled([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      output = (output + text).slice(-2 * KEPT_OUTPUT);
    }
  }));
  const limit = Math.max(30_000, settings.bashTimeoutMs);
  const inTime = await within(limit, child.status);
  if (!inTime) signal(child, "SIGKILL");
  const { code } = await child.status;
  // A daemon that the command started may hold the pipes for ever.
  await within(1000, read);
  if (!inTime) output += `\nKilled after ${limit / 1000} s.`;
  const clean = probe.redact(output);
  return { exit: code, output: clean.length > KEPT_OUTPUT ? `…${clean.slice(1 - KEPT_OUTPUT)}` : clean };
}

/** Signals a child that may just have ended. */
export function signal(child: Deno.ChildProcess, name: Deno.Signal): void {
  try {
    child.kill(name);
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof Deno.errors.NotFound)) throw error;
  }
}

// The investigator in this process, where a test can move the clock and make the disk fail.
import { replayRuntime } from "../../src/probe/runtimes/replay.ts";
import { openService } from "../../src/probe/service.ts";
import { readSettings } from "../../src/probe/settings.ts";
import { createProbeContext } from "../../src/probe/context.ts";
import { hostOf } from "./host.js";
import { until } from "./wait.js";

export async function serviceOf(scratch, env, runtime) {
  const clock = { ahead: 0 };
  const log = [];
  const host = hostOf(scratch, { now: () => new Date(Date.now() + clock.ahead * 1000) });
  const probe = createProbeContext(
    host,
    readSettings({ HOOKPROBE_REPLAY_STEP_MS: "0", ...env }, host.roots),
    (line) => log.push(line),
  );
  const service = await openService(probe, runtime ?? replayRuntime(probe));
  service.resume();
  async function fire(event) {
    const verdict = await service.intake.event(event);
    await until(() => service.runs.ledger.jobs.size === 0);
    return verdict;
  }
  return { ...service, clock, fire, log };
}

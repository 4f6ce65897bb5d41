import type { Meter } from "../../agent/loop/meter.ts";
import type { View } from "../../agent/run/ports.ts";
import type { Ending } from "../../agent/run/run.ts";
import { redactSecrets } from "../../security/scan.ts";
import { UsageError } from "../../refusal.ts";
import { oneLine } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import type { Output } from "../../terminal/output.ts";
import { catchingSignals, prepareLaunch, type RunFlags } from "./launch.ts";
import { openRun } from "./open_run.ts";

type Input = RunFlags & { goal: string; workspace?: string; auto?: number; json: boolean };

/** Progress on standard error, which often ends up in a CI log. */
function logView(out: Output, quiet: boolean): View {
  const log = (text: string) => out.note(oneLine(redactSecrets(text), 200));
  return {
    waiting() {},
    text() {},
    notice: log,
    step: ({ name, subject }) => quiet || log(`${name} ${subject}`),
    result: ({ failed, summary, text }) =>
      quiet || !failed || log(`failed: ${summary ?? text.split("\n").at(-1)}`),
  };
}

function endingCause(ending: Ending): { reason?: string; message?: string; hint?: string } {
  if (ending.status === "blocked") return { reason: ending.blocked.reason, message: ending.blocked.message };
  return ending.status === "failed" ? ending.refusal.toJSON() : {};
}

function meterTotals({ settings, modelName, requests, usage, estimated, costUsd }: Meter): object {
  return {
    provider: settings.provider,
    model: modelName,
    turns: requests,
    usage: { ...usage, estimated },
    costUsd: costUsd === undefined ? null : Number(costUsd.toFixed(6)),
  };
}

export async function harnessRun(input: Input, context: Context): Promise<number> {
  const goal = { text: input.goal.trim(), workspace: input.workspace, auto: input.auto };
  if (!goal.text) throw new UsageError("--goal has no text", "Say what the agent is to achieve.");
  const launch = prepareLaunch(input, context);
  const stop = new AbortController();
  return await catchingSignals(() => stop.abort(), async () => {
    const run = await openRun(launch, logView(context.out, input.json));
    await run.start();
    const ending = await run.turn(goal, stop.signal).finally(() => run.close());
    const completed = ending.status === "completed" ? ending : undefined;
    context.out.json({
      schemaVersion: 1,
      ok: completed !== undefined,
      status: ending.status,
      ...endingCause(ending),
      sessionId: run.sessionId ?? null,
      workspaceId: run.handover.workspace?.id ?? null,
      answer: completed ? redactSecrets(completed.answer) : null,
      changedFiles: [...run.handover.changedFiles],
      wrapUp: completed?.wrapUps ?? [],
      ...meterTotals(launch.meter),
    });
    return completed ? 0 : 1;
  });
}

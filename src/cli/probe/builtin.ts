// The runtime `builtin`: the loop of keryx shell, on the same providers.
import { investigate } from "../../agent/investigate.ts";
import { Meter } from "../../agent/loop/meter.ts";
import { requireBash } from "../../agent/process.ts";
import { computeCost } from "../../agent/providers/catalog.ts";
import { openModel } from "../../agent/providers/model.ts";
import { requireModel } from "../../agent/providers/settings.ts";
import { NO_USAGE } from "../../agent/providers/types.ts";
import { agentEnv } from "../../probe/child_env.ts";
import type { Runtime } from "../../probe/runtime.ts";
import { builtinSessionFile } from "../../probe/runtimes/sessions.ts";
import type { ProbeContext } from "../../probe/context.ts";
import { errorMessage } from "../../refusal.ts";

export function builtinRuntime(probe: ProbeContext): Runtime {
  const { host, settings, log } = probe;
  const chosen = requireModel(host, { model: settings.model });
  const model = openModel(chosen);
  requireBash(host);
  if (settings.budgetUsd && computeCost(NO_USAGE, chosen) === undefined) {
    log(
      `The budget cannot count ${chosen.model}, whose price is not known. ` +
        `Add "models": {"${chosen.model}": {"price": {"input": …, "output": …}}} to ~/.keryx/model.json, ` +
        "in dollars per million tokens.",
    );
  }
  return async (turn) => {
    const id = turn.resume?.sessionId ?? crypto.randomUUID();
    turn.sessionStarted(id);
    const meter = new Meter(model, chosen);
    meter.allow(settings.maxTurns);
    let outcome: { text: string; error?: string };
    try {
      const text = await investigate(host, meter, {
        ...turn,
        workdir: settings.workdir,
        file: builtinSessionFile(probe, id),
        env: agentEnv(settings, host.env),
        timeoutMs: { usual: settings.bashTimeoutMs, most: settings.bashMaxTimeoutMs },
      });
      outcome = { text };
    } catch (error) {
      outcome = { text: "", error: errorMessage(error) };
    }
    const { input, output, cacheRead, cacheWrite } = meter.usage;
    return {
      ...outcome,
      costUsd: meter.costUsd ?? null,
      messageCount: meter.requests,
      model: meter.modelName,
      usage: {
        input_tokens: input,
        output_tokens: output,
        cache_read_input_tokens: cacheRead,
        cache_creation_input_tokens: cacheWrite,
      },
    };
  };
}

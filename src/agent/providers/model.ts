import { pause } from "../../store/timers.ts";
import { classifyError, describeProviderError, providerRefusal, retryDelay } from "./errors.ts";
import type { ModelSettings } from "./settings.ts";
import type { Model, ProviderClient } from "./types.ts";

async function connectProvider(settings: ModelSettings): Promise<ProviderClient> {
  const { connect } =
    await (settings.provider === "anthropic" ? import("./anthropic.ts") : import("./openai.ts"));
  return connect(settings);
}

/** A local server lacks the provider's default model, so its own first one takes that place in `settings`. */
async function adoptServedModel(
  client: ProviderClient,
  settings: ModelSettings,
  signal?: AbortSignal,
): Promise<boolean> {
  if (settings.modelNamed || /\.(openai|anthropic)\.com$/.test(new URL(settings.baseUrl).hostname)) {
    return false;
  }
  const served = (await client.listModels(signal).catch(() => [])).find((id) => !/embed/i.test(id));
  if (served) Object.assign(settings, { model: served, modelNamed: true });
  return served !== undefined;
}

/**
 * The SDK loads at the first request. Retries happen here and not in the SDK, which would wait in silence
 * and does not retry a stream that breaks after it has begun.
 */
export function openModel(settings: ModelSettings): Model {
  let connecting: Promise<ProviderClient> | undefined;
  return {
    async reply(request) {
      const { signal, retries = 4 } = request;
      const client = await (connecting ??= connectProvider(settings));
      for (let attempt = 0;; attempt++) {
        signal?.throwIfAborted();
        try {
          const reply = await client.send(settings.model, request);
          // llama.cpp takes any name, and the default's price and context would be wrong for what it serves.
          if (!settings.modelNamed && reply.model && !reply.model.includes(settings.model)) {
            settings.servedModel = reply.model;
          }
          return reply;
        } catch (error) {
          signal?.throwIfAborted();
          const fault = classifyError(error);
          const unknown = fault.status === 404 ||
            (fault.status === 400 && fault.detail.includes(settings.model));
          if (unknown && await adoptServedModel(client, settings, signal)) continue;
          const wait = attempt < retries ? retryDelay(fault, attempt, Date.now(), Math.random()) : undefined;
          if (wait === undefined) throw providerRefusal(fault, settings);
          request.onRetry?.(describeProviderError(fault, settings), wait);
          await pause(wait, signal);
        }
      }
    },
  };
}

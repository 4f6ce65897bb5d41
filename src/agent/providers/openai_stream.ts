import { _iterSSEMessages } from "openai/core/streaming";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";

/** Long, since a model on a CPU may read a prompt for minutes. */
const SILENCE_MS = 600_000;

export const DONE = "[DONE]";

/** The SDK's own stream hides `[DONE]`, and would wait for ever on a server that has gone silent. */
export async function* readEvents<T>(
  response: Response,
  signal?: AbortSignal,
): AsyncGenerator<T | typeof DONE> {
  const controller = new AbortController();
  const abort = () => controller.abort();
  let timer = setTimeout(abort, SILENCE_MS);
  signal?.addEventListener("abort", abort);
  try {
    for await (const { data } of _iterSSEMessages(response, controller)) {
      clearTimeout(timer);
      timer = setTimeout(abort, SILENCE_MS);
      if (data.trim() === DONE) return yield DONE;
      const event = tryParseJson(data || "{}");
      if (!isObject(event)) throw new Error("the stream holds something that is not JSON");
      if (event.error) throw new Error("", { cause: event.error });
      yield event as T;
    }
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

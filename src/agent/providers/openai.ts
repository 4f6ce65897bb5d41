// Chat completions, the format that local servers speak too. The build leaves out the SDK's resource
// classes, so requests go through the client's own `get` and `post`.
import { OpenAI } from "openai/client";
import type * as Api from "openai/resources/chat/completions/completions";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { classifyError, isMisaddressed } from "./errors.ts";
import { readReply } from "./openai_reply.ts";
import type { ModelSettings } from "./settings.ts";
import type { Message, ModelRequest, Wire } from "./types.ts";

function toApiMessage(message: Message): Api.ChatCompletionMessageParam {
  const { role, content, toolCalls, toolCallId = "", reasoning: [thought] = [] } = message;
  if (role === "tool") return { role, content, tool_call_id: toolCallId };
  if (role === "user" || !toolCalls?.length) return { role, content };
  const calls = toolCalls.map(({ id, name, arguments: text }) => (
    // Local servers parse the history's arguments, and would refuse every request after a broken call.
    {
      id,
      type: "function" as const,
      function: { name, arguments: isObject(tryParseJson(text)) ? text : "{}" },
    }
  ));
  // A server that sent its reasoning with a call wants it back with that call.
  return { role, content, tool_calls: calls, ...thought ? { reasoning_content: thought } : {} };
}

/** The chat templates of many local models refuse two user messages in a row. */
function toApiMessages(messages: readonly Message[]): Api.ChatCompletionMessageParam[] {
  const params: Api.ChatCompletionMessageParam[] = [];
  for (const message of messages) {
    const last = params.at(-1);
    if (last?.role === "user" && message.role === "user") last.content += `\n\n${message.content}`;
    else params.push(toApiMessage(message));
  }
  return params;
}

function buildRequestBody(
  model: string,
  { system, messages, tools, maxTokens }: ModelRequest,
  official: boolean,
): object {
  return {
    model,
    stream: true,
    // OpenAI's newer models refuse the old name, and most local servers know no other.
    [official ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    messages: [...system ? [{ role: "system", content: system }] : [], ...toApiMessages(messages)],
    tools: tools?.length ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
  };
}

export function connect({ baseUrl, apiKey }: ModelSettings): Wire {
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey ?? "none",
    defaultHeaders: apiKey ? {} : { Authorization: null },
    maxRetries: 0,
    logLevel: "off",
    // The SDK takes any Web Worker for a browser, and every keryx command runs in one.
    dangerouslyAllowBrowser: true,
  });
  const official = /\.(openai|azure)\.com$/.test(new URL(baseUrl).hostname);
  let base = baseUrl.replace(/\/chat\/completions$/, "");
  let asksUsage = true;

  /** People give the address with `/v1` and without, and servers answer at one, the other or both. */
  async function atEitherBase<T>(ask: (base: string) => Promise<T>): Promise<T> {
    try {
      return await ask(base);
    } catch (error) {
      if (official || !isMisaddressed(classifyError(error))) throw error;
      const other = base.endsWith("/v1") ? base.slice(0, -3) : `${base}/v1`;
      return await ask(other).then((answer) => (base = other, answer), (second) => {
        throw isMisaddressed(classifyError(second)) ? error : second;
      });
    }
  }

  const send: Wire["send"] = async (model, request) => {
    const usage = asksUsage ? { stream_options: { include_usage: true } } : {};
    const options = {
      body: { ...buildRequestBody(model, request, official), ...usage },
      signal: request.signal,
    };
    try {
      return await atEitherBase(async (at) =>
        readReply(await client.post(`${at}/chat/completions`, options).asResponse(), request)
      );
    } catch (error) {
      if (!asksUsage || !classifyError(error).detail.includes("stream_options")) throw error;
      asksUsage = false;
      return send(model, request);
    }
  };

  return {
    send,
    listModels: (signal) =>
      atEitherBase(async (at) => {
        const { data } = await client.get<{ data: { id: string }[] }>(`${at}/models`, { signal });
        return data.map(({ id }) => id);
      }),
  };
}

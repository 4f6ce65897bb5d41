// The base client and a plain `post`: the full client would bundle every resource of the API.
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type * as Api from "@anthropic-ai/sdk/resources/messages/messages";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import type { ModelSettings } from "./settings.ts";
import { type Message, type ModelRequest, NO_USAGE, type Reply, STREAM_CUT, type Wire } from "./types.ts";
import { wholeReply } from "./whole_reply.ts";

const CACHE = { cache_control: { type: "ephemeral" } } as const;

function toContentBlocks(message: Message): Api.ContentBlockParam[] {
  const { role, content, toolCalls = [], toolCallId = "", isError, reasoning = [] } = message;
  if (role === "tool") return [{ type: "tool_result", tool_use_id: toolCallId, content, is_error: isError }];
  return [
    ...reasoning as Api.ContentBlockParam[],
    ...content.trim() ? [{ type: "text" as const, text: content }] : [],
    ...toolCalls.map(({ id, name, arguments: text }) => {
      const input = tryParseJson(text);
      return { type: "tool_use" as const, id, name, input: isObject(input) ? input : {} };
    }),
  ];
}

/** The API wants roles to alternate, so neighbours of one role are joined. */
function toApiMessages(messages: readonly Message[], cached: boolean): Api.MessageParam[] {
  const turns: { role: "user" | "assistant"; content: Api.ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = toContentBlocks(message);
    if (turns.at(-1)?.role === role) turns.at(-1)!.content.push(...content);
    else if (content.length) turns.push({ role, content });
  }
  if (cached) Object.assign(turns.at(-1)?.content.at(-1) ?? {}, CACHE);
  return turns;
}

function buildRequestBody(
  model: string,
  { system, messages, tools = [], maxTokens = 16_000 }: ModelRequest,
): object {
  // Only a tool loop sends the same beginning again; elsewhere a cache write is a surcharge for nothing.
  const cached = tools.length > 0;
  return {
    model,
    max_tokens: maxTokens,
    stream: true,
    system: system ? [{ type: "text", text: system, ...cached && CACHE }] : undefined,
    messages: toApiMessages(messages, cached),
    tools: cached
      ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }))
      : undefined,
  };
}

function toStreamEvents(message: Api.Message): Api.RawMessageStreamEvent[] {
  return [
    { type: "message_start", message },
    ...message.content.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
    { type: "message_delta", delta: { stop_reason: message.stop_reason ?? "end_turn" } },
  ] as Api.RawMessageStreamEvent[];
}

async function collect(
  events: AsyncIterable<Api.RawMessageStreamEvent> | Api.RawMessageStreamEvent[],
  request: ModelRequest,
): Promise<Reply> {
  const blocks = new Map<number, { block: Api.ContentBlock; json: string }>();
  const usage = { ...NO_USAGE };
  let content = "";
  let model: string | undefined;
  let stop: Api.StopReason | null = null;
  const say = (text: string) => {
    content += text;
    request.onText?.(text);
  };
  const count = (counts: Partial<Api.MessageDeltaUsage> = {}) => {
    usage.input = counts.input_tokens ?? usage.input;
    usage.output = counts.output_tokens ?? usage.output;
    usage.cacheRead = counts.cache_read_input_tokens ?? usage.cacheRead;
    usage.cacheWrite = counts.cache_creation_input_tokens ?? usage.cacheWrite;
  };
  for await (const event of events) {
    if (event.type === "message_start") {
      count(event.message.usage);
      model = event.message.model;
    } else if (event.type === "message_delta") {
      count(event.usage);
      stop = event.delta.stop_reason ?? stop;
    } else if (event.type === "content_block_start") {
      blocks.set(event.index, { block: event.content_block, json: "" });
      if (event.content_block.type === "tool_use") request.onCall?.();
      if (event.content_block.type === "text" && event.content_block.text) say(event.content_block.text);
    } else if (event.type === "content_block_delta") {
      const { delta } = event;
      const open = blocks.get(event.index);
      if (delta.type === "text_delta") say(delta.text);
      else if (delta.type === "input_json_delta" && open) open.json += delta.partial_json;
      else if (open?.block.type !== "thinking") continue;
      else if (delta.type === "thinking_delta") open.block.thinking += delta.thinking;
      else if (delta.type === "signature_delta") open.block.signature = delta.signature;
    }
  }
  if (!stop) throw new Error(STREAM_CUT);
  const all = [...blocks.values()];
  const toolCalls = all.flatMap(({ block, json }) =>
    block.type === "tool_use"
      ? [{ id: block.id, name: block.name, arguments: json || JSON.stringify(block.input ?? {}) }]
      : []
  );
  const reasoning = all.map(({ block }) => block).filter(({ type }) => type.endsWith("thinking"));
  const cut = stop === "max_tokens" || stop === "model_context_window_exceeded";
  return {
    message: { role: "assistant", content, toolCalls, reasoning },
    model,
    usage,
    stop: cut ? "length" : stop === "refusal" ? "refusal" : "end",
  };
}

export function connect({ baseUrl, apiKey, authToken }: ModelSettings): Wire {
  const client = new BaseAnthropic({
    // The SDK adds `/v1` itself, and people often write it too.
    baseURL: baseUrl.replace(/\/v1(\/messages)?$/, ""),
    // With no credential at all, the SDK would search the disk for one.
    ...authToken ? { authToken } : { apiKey: apiKey ?? "none" },
    maxRetries: 0,
    logLevel: "off",
  });
  return {
    async send(model, request) {
      const options = { body: buildRequestBody(model, request), stream: true, signal: request.signal };
      const sent = client.post<AsyncIterable<Api.RawMessageStreamEvent>>("/v1/messages", options);
      const whole = await wholeReply<Api.Message>(await sent.asResponse(), "content");
      return collect(whole ? toStreamEvents(whole) : await sent, request);
    },
    async listModels(signal) {
      return (await client.get<{ data: { id: string }[] }>("/v1/models", { signal })).data.map(({ id }) =>
        id
      );
    },
  };
}

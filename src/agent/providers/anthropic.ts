// The base client and a plain `post`: the full client would bundle every resource of the API.
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type * as Api from "@anthropic-ai/sdk/resources/messages/messages";
import { parseFields } from "../../store/jsonl.ts";
import { narratesInThinking, outputLimit } from "./catalog.ts";
import { classifyError } from "./errors.ts";
import type { ModelSettings } from "./settings.ts";
import {
  type Message,
  type ModelRequest,
  NO_USAGE,
  type ProviderClient,
  type Reply,
  STREAM_CUT,
  type ToolCall,
} from "./types.ts";
import { readUnstreamedReply } from "./unstreamed.ts";

const CACHE = { cache_control: { type: "ephemeral" } } as const;
/** Asks for the text of the model's notes between tool calls, and not for its reasoning. */
const NARRATION = { type: "adaptive", display: "updates" } as const;
const NARRATION_HEADERS = { "anthropic-beta": "thinking-display-updates-2026-08-18" };

function toToolUse({ id, name, arguments: text }: ToolCall): Api.ToolUseBlockParam {
  return { type: "tool_use", id, name, input: parseFields(text) };
}

function toContentBlocks(message: Message): Api.ContentBlockParam[] {
  const { role, content, toolCalls = [], toolCallId = "", isError, verbatim } = message;
  if (role === "tool") return [{ type: "tool_result", tool_use_id: toolCallId, content, is_error: isError }];
  if (verbatim) return verbatim as Api.ContentBlockParam[];
  return [...content.trim() ? [{ type: "text" as const, text: content }] : [], ...toolCalls.map(toToolUse)];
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
    max_tokens: outputLimit(model, maxTokens),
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

interface StreamedBlock {
  block: Api.ContentBlock;
  /** A tool call's input so far. */
  json: string;
}

function toToolCall({ id, name, input }: Api.ToolUseBlock, json: string): ToolCall {
  return { id, name, arguments: json || JSON.stringify(input ?? {}) };
}

/** The API refuses a reply with thinking in it unless its blocks come back unchanged and in their order. */
function blocksToSendBack(blocks: StreamedBlock[], cut: boolean): unknown[] | undefined {
  const kept = blocks.flatMap(({ block, json }): object[] => {
    if (block.type === "tool_use") return [toToolUse(toToolCall(block, json))];
    if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
    // Thinking that the output limit cut off has no signature.
    return block.type === "thinking" && cut && !block.signature ? [] : [block];
  });
  return blocks.some(({ block }) => block.type.endsWith("thinking")) ? kept : undefined;
}

async function readReply(
  events: AsyncIterable<Api.RawMessageStreamEvent> | Api.RawMessageStreamEvent[],
  request: ModelRequest,
  askedForNarration: boolean,
): Promise<Reply> {
  const blocks = new Map<number, StreamedBlock>();
  const usage = { ...NO_USAGE };
  let content = "";
  let model: string | undefined;
  let stop: Api.StopReason | null = null;
  let shown: Api.ContentBlock | undefined;
  const show = (block: Api.ContentBlock, text: string) => {
    if (!text) return;
    const startsParagraph = shown && shown !== block && [shown.type, block.type].includes("thinking");
    request.onText?.(startsParagraph ? `\n\n${text}` : text);
    shown = block;
  };
  const receive = (block: Api.ContentBlock, text: string) => {
    if (block.type === "text") content += text;
    // A local server takes any model's name, and its thinking blocks hold reasoning.
    if (block.type === "text" || (askedForNarration && /claude/.test(model ?? "claude"))) show(block, text);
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
      const block = event.content_block;
      blocks.set(event.index, { block, json: "" });
      if (block.type === "tool_use") request.onCall?.();
      else if (block.type === "text") receive(block, block.text ??= "");
      else if (block.type === "thinking") receive(block, block.thinking ??= "");
    } else if (event.type === "content_block_delta") {
      const { delta, index } = event;
      if (!blocks.has(index)) {
        blocks.set(index, { block: { type: "text", text: "", citations: null }, json: "" });
      }
      const open = blocks.get(index)!;
      const { block } = open;
      if (delta.type === "input_json_delta") open.json += delta.partial_json;
      else if (delta.type === "text_delta" && block.type === "text") {
        block.text += delta.text;
        receive(block, delta.text);
      } else if (delta.type === "thinking_delta" && block.type === "thinking") {
        block.thinking += delta.thinking;
        receive(block, delta.thinking);
      } else if (delta.type === "signature_delta" && block.type === "thinking") {
        block.signature = delta.signature;
      }
    }
  }
  if (!stop) throw new Error(STREAM_CUT);
  const all = [...blocks.values()];
  const toolCalls = all.flatMap(({ block, json }) =>
    block.type === "tool_use" ? [toToolCall(block, json)] : []
  );
  const cut = stop === "max_tokens" || stop === "model_context_window_exceeded";
  return {
    message: { role: "assistant", content, toolCalls, verbatim: blocksToSendBack(all, cut) },
    model,
    usage,
    stop: cut ? "length" : stop === "refusal" ? "refusal" : "end",
  };
}

export function connect({ baseUrl, apiKey, authToken }: ModelSettings): ProviderClient {
  const client = new BaseAnthropic({
    // The SDK adds `/v1` itself, and people often write it too.
    baseURL: baseUrl.replace(/\/v1(\/messages)?$/, ""),
    // With no credential at all, the SDK would search the disk for one.
    ...authToken ? { authToken } : { apiKey: apiKey ?? "none" },
    maxRetries: 0,
    logLevel: "off",
  });
  let asksNarration = true;

  const send: ProviderClient["send"] = async (model, request) => {
    const narrates = asksNarration && Boolean(request.tools?.length) && narratesInThinking(model);
    const sent = client.post<AsyncIterable<Api.RawMessageStreamEvent>>("/v1/messages", {
      body: { ...buildRequestBody(model, request), ...narrates && { thinking: NARRATION } },
      headers: narrates ? NARRATION_HEADERS : undefined,
      stream: true,
      signal: request.signal,
    });
    try {
      const whole = await readUnstreamedReply<Api.Message>(await sent.asResponse(), "content");
      return await readReply(whole ? toStreamEvents(whole) : await sent, request, narrates);
    } catch (error) {
      // A gateway may drop the header, or not know the setting.
      const { status, detail } = classifyError(error);
      if (!narrates || !status || !/thinking|beta|adaptive/i.test(detail)) throw error;
      asksNarration = false;
      return send(model, request);
    }
  };

  return {
    send,
    async listModels(signal) {
      const { data } = await client.get<{ data: { id: string }[] }>("/v1/models", { signal });
      return data.map(({ id }) => id);
    },
  };
}

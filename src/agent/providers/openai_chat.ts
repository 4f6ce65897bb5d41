// Chat completions, as OpenAI speaks them and as local servers do.
import type * as Api from "openai/resources/chat/completions/completions";
import { randomHex } from "../../store/digest.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { outputLimit } from "./catalog.ts";
import { DONE, readEvents } from "./openai_stream.ts";
import { ThinkingFilter } from "./thinking.ts";
import { type Message, type ModelRequest, NO_USAGE, type Reply, STREAM_CUT, type ToolCall } from "./types.ts";
import { readUnstreamedReply } from "./unstreamed.ts";

function toApiMessage(message: Message): Api.ChatCompletionMessageParam {
  const { role, content, toolCalls, toolCallId = "", verbatim: [thought] = [] } = message;
  if (role === "tool") return { role, content, tool_call_id: toolCallId };
  if (role === "user" || !toolCalls?.length) return { role, content };
  const calls = toolCalls.map(({ id, name, arguments: text }) => ({
    id,
    type: "function" as const,
    // Local servers parse the history's arguments, and would refuse every request after a broken call.
    function: { name, arguments: isObject(tryParseJson(text)) ? text : "{}" },
  }));
  // A server that sent its reasoning with a call wants it back with that call.
  return {
    role,
    content,
    tool_calls: calls,
    ...typeof thought === "string" && { reasoning_content: thought },
  };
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

export function buildChatRequest(
  model: string,
  { system, messages, tools, maxTokens }: ModelRequest,
  official: boolean,
): object {
  return {
    model,
    stream: true,
    // OpenAI's newer models refuse the old name, and most local servers know no other.
    [official ? "max_completion_tokens" : "max_tokens"]: outputLimit(model, maxTokens),
    messages: [...system ? [{ role: "system", content: system }] : [], ...toApiMessages(messages)],
    tools: tools?.length ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
  };
}

interface CallPart {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

interface Delta {
  content?: string | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  tool_calls?: CallPart[] | null;
}

/** A whole reply is read as one chunk, with `message` in place of `delta`. */
interface Chunk extends Partial<Pick<Api.ChatCompletionChunk, "model" | "usage">> {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[];
  /** The server has said that nothing more comes. Not every one gives a `finish_reason` too. */
  last?: boolean;
}

async function* readChunks(response: Response, signal?: AbortSignal): AsyncGenerator<Chunk> {
  const whole = await readUnstreamedReply<Chunk>(response, "choices");
  if (whole) return yield { ...whole, last: true };
  for await (const event of readEvents<Chunk>(response, signal)) {
    yield event === DONE ? { last: true } : event;
  }
}

/** Servers leave out a call's index or id, or give every call the same, so neither alone tells calls apart. */
class ToolCallCollector {
  readonly all: ToolCall[] = [];
  private readonly open = new Map<number | undefined, { call: ToolCall; given?: string }>();
  private readonly taken: Set<string>;

  constructor(private readonly request: ModelRequest) {
    this.taken = new Set(request.messages.flatMap(({ toolCallId }) => toolCallId ?? []));
  }

  add({ index, id, function: { name, arguments: given } = {} }: CallPart): void {
    const text = typeof given === "string" ? given : given ? JSON.stringify(given) : "";
    let entry = this.open.get(index);
    const hasOtherId = id && id !== entry?.given;
    const followsWholeCall = () => (text || !id) && isObject(tryParseJson(entry!.call.arguments));
    if (!entry || (name && (hasOtherId || followsWholeCall()))) {
      const unique = id && !this.taken.has(id) ? id : `call_${randomHex(8)}`;
      entry = { call: { id: unique, name: "", arguments: "" }, given: id };
      this.taken.add(unique);
      this.open.set(index, entry);
      this.all.push(entry.call);
      this.request.onCall?.();
    }
    entry.call.name ||= name ?? "";
    entry.call.arguments += text;
  }
}

export async function readChatReply(response: Response, request: ModelRequest): Promise<Reply> {
  const calls = new ToolCallCollector(request);
  const filter = new ThinkingFilter();
  let usage = { ...NO_USAGE };
  let content = "";
  let reasoning = "";
  let model: string | undefined;
  let stop: string | undefined;
  const say = (text: string) => {
    content += text;
    if (text) request.onText?.(text);
  };
  for await (const chunk of readChunks(response, request.signal)) {
    if (chunk.usage) {
      const { prompt_tokens: prompt = 0, completion_tokens: output = 0, prompt_tokens_details } = chunk.usage;
      const cacheRead = prompt_tokens_details?.cached_tokens ?? 0;
      usage = { input: prompt - cacheRead, output, cacheRead, cacheWrite: 0 };
    }
    const choice = chunk.choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    model ||= chunk.model;
    stop = choice?.finish_reason || stop || (chunk.last ? "stop" : undefined);
    reasoning += delta?.reasoning_content ?? "";
    say(filter.push(delta?.content || delta?.refusal || ""));
    for (const part of delta?.tool_calls ?? []) calls.add(part);
  }
  if (!stop) throw new Error(STREAM_CUT);
  say(filter.end());
  return {
    message: {
      role: "assistant",
      content,
      toolCalls: calls.all,
      verbatim: reasoning ? [reasoning] : undefined,
    },
    model,
    usage,
    stop: stop === "length" ? "length" : stop === "content_filter" ? "refusal" : "end",
  };
}

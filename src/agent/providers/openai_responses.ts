// OpenAI's Responses API. Nothing is stored there: each request holds the whole conversation, with the model's
// reasoning in encrypted form.
import type * as Api from "openai/resources/responses/responses";
import { isObject } from "../../text/strings.ts";
import { isReasoningGpt, outputLimit } from "./catalog.ts";
import { DONE, readEvents } from "./openai_stream.ts";
import { type Message, type ModelRequest, type Reply, STREAM_CUT, type Usage } from "./types.ts";
import { readUnstreamedReply } from "./unstreamed.ts";

function toInputItems({ role, content, toolCalls = [], toolCallId = "", verbatim }: Message): unknown[] {
  if (role === "tool") return [{ type: "function_call_output", call_id: toolCallId, output: content }];
  // A reply that came by chat completions has its reasoning as text.
  if (verbatim?.every(isObject)) return verbatim;
  return [
    ...content ? [{ role, content }] : [],
    ...toolCalls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call })),
  ];
}

export function buildResponsesRequest(
  model: string,
  { system, messages, tools, maxTokens }: ModelRequest,
): object {
  return {
    model,
    stream: true,
    store: false,
    // A model that does not reason refuses this.
    include: isReasoningGpt(model) ? ["reasoning.encrypted_content"] : undefined,
    instructions: system || undefined,
    input: messages.flatMap(toInputItems),
    // In strict mode, the default here, the model would have to fill every optional argument.
    tools: tools?.length ? tools.map((tool) => ({ type: "function", ...tool, strict: false })) : undefined,
    max_output_tokens: outputLimit(model, maxTokens),
  };
}

/** In the shape of the SDK's errors, with the status that the same fault has before a stream begins. */
function streamError(error: { code?: string | null; message?: string } | null): Error {
  const code = error?.code ?? "server_error";
  const status = /rate_limit|quota/.test(code)
    ? 429
    : /server|overloaded|timeout|slow_down/.test(code)
    ? 500
    : 400;
  return Object.assign(new Error(error?.message ?? "the response failed"), { status, code });
}

/** Follows the stream, and returns the response that ends it. */
async function followStream(response: Response, request: ModelRequest): Promise<Api.Response> {
  const finished: Api.ResponseOutputItem[] = [];
  let speaking: number | undefined;
  for await (const event of readEvents<Api.ResponseStreamEvent>(response, request.signal)) {
    if (event === DONE) break;
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        if (speaking !== undefined && speaking !== event.output_index) request.onText?.("\n\n");
        speaking = event.output_index;
        request.onText?.(event.delta);
        break;
      case "response.output_item.added":
        if (event.item.type === "function_call") request.onCall?.();
        break;
      case "response.output_item.done":
        finished.push(event.item);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        // Some gateways leave the items out of the last event.
        return {
          ...event.response,
          output: event.response.output?.length ? event.response.output : finished,
        };
      case "error":
        throw streamError(event);
    }
  }
  throw new Error(STREAM_CUT);
}

function toUsage(usage: Api.ResponseUsage | undefined): Usage {
  const cacheRead = usage?.input_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage?.input_tokens_details?.cache_write_tokens ?? 0;
  const input = (usage?.input_tokens ?? 0) - cacheRead - cacheWrite;
  return { input, output: usage?.output_tokens ?? 0, cacheRead, cacheWrite };
}

/** The API refuses reasoning that it cannot decrypt, or that no other item follows. */
function canSendBack(output: Api.ResponseOutputItem[]): boolean {
  return output.length > 0 && output.at(-1)!.type !== "reasoning" &&
    output.every((item) => item.type !== "reasoning" || item.encrypted_content);
}

export async function readResponse(response: Response, request: ModelRequest): Promise<Reply> {
  let streamed = false;
  const onText = (text: string) => (streamed = true, request.onText?.(text));
  const { status, error, output, model, usage, incomplete_details: incomplete } =
    await readUnstreamedReply<Api.Response>(response, "output") ??
      await followStream(response, { ...request, onText });
  if (status === "failed" || error) throw streamError(error);
  const content = output.filter((item) => item.type === "message")
    .map((item) => item.content.map((part) => part.type === "refusal" ? part.refusal : part.text).join(""))
    .filter(Boolean).join("\n\n");
  if (content && !streamed) request.onText?.(content);
  const toolCalls = output.filter((item) => item.type === "function_call")
    .map(({ call_id: id, name, arguments: text }) => ({ id, name, arguments: text }));
  const isCut = status === "incomplete";
  return {
    message: {
      role: "assistant",
      content,
      toolCalls,
      verbatim: !isCut && canSendBack(output) ? output : undefined,
    },
    model,
    usage: toUsage(usage),
    stop: !isCut ? "end" : incomplete?.reason === "content_filter" ? "refusal" : "length",
  };
}

// A request for chat completions, the format that local servers speak.
import type * as Api from "openai/resources/chat/completions/completions";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { outputLimit } from "./catalog.ts";
import type { Message, ModelRequest } from "./types.ts";

function toApiMessage(message: Message): Api.ChatCompletionMessageParam {
  const { role, content, toolCalls, toolCallId = "", verbatim: [thought] = [] } = message;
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
  return {
    role,
    content,
    tool_calls: calls,
    ...typeof thought === "string" ? { reasoning_content: thought } : {},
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

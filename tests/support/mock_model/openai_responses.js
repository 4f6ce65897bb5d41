import { openaiChat } from "./openai_chat.js";

function callOf({ id: call_id, name, input, json }, { tools = [] }) {
  if (name === "tool_search") {
    return { type: "tool_search_call", call_id, execution: "client", arguments: input };
  }
  const [, namespace, inner] = /^(\w+)\.(\w+)$/.exec(name) ?? [];
  if (namespace) return { type: "function_call", call_id, namespace, name: inner, arguments: json };
  // Text in place of arguments is a call of a free-form tool, such as Codex's apply_patch.
  const isFunction = tools.some((tool) => tool.type === "function" && tool.name === name);
  if (typeof input === "string" && !isFunction) return { type: "custom_tool_call", call_id, name, input };
  return { type: "function_call", call_id, name, arguments: json };
}

function whole({ id, model, text, calls, usage, thinks, spent, request }) {
  const message = {
    type: "message",
    id: `msg_${id}`,
    role: "assistant",
    content: [{ type: "output_text", text }],
  };
  const reasoning = { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: "sealed" };
  const input_tokens = usage.input + usage.cacheRead;
  return {
    id: `resp_${id}`,
    object: "response",
    status: spent ? "incomplete" : "completed",
    ...spent && { incomplete_details: { reason: "max_output_tokens" } },
    model,
    output: [
      ...(thinks ? [reasoning] : []),
      ...(text ? [message] : []),
      ...calls.map((call) => callOf(call, request)).map((call) =>
        thinks ? { ...call, id: `fc_${id}` } : call
      ),
    ],
    usage: {
      input_tokens,
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      total_tokens: input_tokens + usage.output,
    },
  };
}

function events(reply) {
  const response = whole(reply);
  return [
    { type: "response.created", response: { id: response.id } },
    ...response.output.flatMap((item, output_index) => [
      {
        type: "response.output_item.added",
        output_index,
        item: { ...item, ...item.content && { content: [] } },
      },
      ...(item.content ? reply.pieces : []).map((delta) => (
        { type: "response.output_text.delta", item_id: item.id, output_index, content_index: 0, delta }
      )),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: `response.${response.status}`, response },
  ];
}

function findBrokenRule({ body: { input, tools = [], store, messages, max_tokens } }) {
  if (messages || max_tokens) return "Unsupported parameter: it belongs to chat completions";
  if (tools.some(({ type, name }) => type === "function" && !name)) {
    return "Missing required parameter: 'name'";
  }
  const has = (type, key, value) => input.some((item) => item.type === type && item[key] === value);
  for (const [at, { type, id, call_id, encrypted_content }] of input.entries()) {
    if (type === "function_call" && !has("function_call_output", "call_id", call_id)) {
      return `No tool output found for function call ${call_id}`;
    }
    if (type === "function_call" && /^fc_\w{24}$/.test(id) && !has("reasoning", "id", `rs_${id.slice(3)}`)) {
      return `Item '${id}' was provided without its required 'reasoning' item`;
    }
    if (type !== "reasoning") continue;
    if (store === false && !encrypted_content) return `Item '${id}' is not persisted when store is false`;
    if ((input[at + 1]?.role ?? "assistant") !== "assistant" || !input[at + 1]) {
      return `Item '${id}' was provided without its required following item`;
    }
  }
}

export const openaiResponses = {
  path: /\/responses$/,
  whole,
  events,
  findBrokenRule,
  error: openaiChat.error,
};

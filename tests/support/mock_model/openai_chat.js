const finish = ({ stop, calls }) => stop ?? (calls.length ? "tool_calls" : "stop");
const head = ({ id, model }, object) => ({ id: `chatcmpl-${id}`, object, created: 1, model });

function usageOf({ usage }) {
  const prompt_tokens = usage.input + usage.cacheRead;
  return {
    prompt_tokens,
    completion_tokens: usage.output,
    total_tokens: prompt_tokens + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
}

function whole(reply) {
  const tool_calls = reply.calls.map(({ id, name, json }) => ({
    id,
    type: "function",
    function: { name, arguments: json },
  }));
  const message = {
    role: "assistant",
    content: reply.text || null,
    ...(tool_calls.length && { tool_calls }),
  };
  return {
    ...head(reply, "chat.completion"),
    choices: [{ index: 0, message, finish_reason: finish(reply) }],
    usage: usageOf(reply),
  };
}

function events(reply, request) {
  const base = head(reply, "chat.completion.chunk");
  const chunk = (delta, finish_reason = null) => ({ ...base, choices: [{ index: 0, delta, finish_reason }] });
  return [
    chunk({ role: "assistant", content: "" }),
    ...reply.pieces.map((content) => chunk({ content })),
    ...reply.calls.flatMap(({ id, name, pieces }, index) => [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...pieces.map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, finish(reply)),
    ...(request.stream_options?.include_usage ? [{ ...base, choices: [], usage: usageOf(reply) }] : []),
    "[DONE]",
  ];
}

function findBrokenRule({ body: { model, tools, reasoning_effort } }) {
  if (tools?.length && /^gpt-(5\.[6-9]|6)/.test(model) && reasoning_effort !== "none") {
    return `Function tools with reasoning_effort are not supported for ${model}. Use /v1/responses.`;
  }
}

export const openaiChat = {
  path: /\/chat\/completions$/,
  whole,
  events,
  findBrokenRule,
  error: (message, status) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error" },
  }),
};

const ERRORS = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** What a signature vouches for: the blocks of its reply, in their order. */
const outline = (blocks) =>
  `signed:${blocks.map(({ type, id, text, thinking }) => [type, id ?? text ?? thinking])}`;

function contentBlocks({ text, calls, thinks, narration = "", request }) {
  const said = [
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
  ];
  if (!thinks) return said;
  const shown = ["updates", "summarized"].includes(request.thinking?.display) ? narration : "";
  const thought = (at) => ({ type: "thinking", thinking: at ? "" : shown });
  const blocks = said.length ? said.flatMap((block, at) => [thought(at), block]) : [thought(0)];
  return blocks.map((block) => block.type === "thinking" ? { ...block, signature: outline(blocks) } : block);
}

function findBrokenRule({ body, headers }) {
  if (
    body.thinking?.display === "updates" && !headers["anthropic-beta"]?.includes("thinking-display-updates")
  ) {
    return "thinking.adaptive.display: Input should be 'summarized', 'omitted'";
  }
  const isAltered = ({ content }) =>
    Array.isArray(content) &&
    content.some(({ signature }) => signature?.startsWith("signed:") && signature !== outline(content));
  if (body.messages.some(isAltered)) return "`thinking` blocks in an assistant message cannot be modified";
}

function whole(reply) {
  const { id, model, calls, usage, stop, spent } = reply;
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: contentBlocks(reply),
    stop_reason: stop ?? (spent ? "max_tokens" : calls.length ? "tool_use" : "end_turn"),
    stop_sequence: null,
    usage: {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
    },
  };
}

function events(reply) {
  const { content, stop_reason, usage, ...message } = whole(reply);
  const streamed = {
    text: () => [{ type: "text", text: "" }, reply.pieces.map((text) => ({ type: "text_delta", text }))],
    thinking: ({ thinking, signature }) => [
      { type: "thinking", thinking: "", signature: "" },
      [{ type: "thinking_delta", thinking }, { type: "signature_delta", signature }],
    ],
    tool_use: (block) => [
      { ...block, input: {} },
      reply.calls.find(({ id }) => id === block.id).pieces.map((partial_json) => (
        { type: "input_json_delta", partial_json }
      )),
    ],
  };
  return [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...content.map((block) => streamed[block.type](block)).flatMap(([content_block, deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: "message_stop" },
  ];
}

export const anthropic = {
  path: /\/messages$/,
  whole,
  events,
  findBrokenRule,
  error: (message, status) => ({ type: "error", error: { type: ERRORS[status] ?? "api_error", message } }),
};

// What the vendors' own services ask of a client. The mock refuses a request that breaks their rules.
import assert from "node:assert/strict";
import { complete } from "../../src/agent/providers/complete.ts";
import { openModel } from "../../src/agent/providers/model.ts";
import { mockModel } from "../support/mock_model.js";

const tools = [{ name: "read", description: "Reads", parameters: { type: "object" } }];
const ask = { system: "Be brief.", messages: [{ role: "user", content: "Hello" }], tools, retries: 0 };
const READS = [{ tool: "read", input: { file: "a" } }, { tool: "read", input: { file: "b" } }];
const CLAUDE = "claude-sonnet-5-5";
const GPT = "gpt-5.6-sol";

const stream = (...list) => ({
  headers: { "content-type": "text/event-stream" },
  body: list.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join(""),
});

function modelTest(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const mock = await mockModel();
    const settings = (model, path = "/v1") => (
      {
        provider: /claude/.test(model) ? "anthropic" : "openai",
        model,
        modelNamed: true,
        baseUrl: mock.url + path,
      }
    );
    await body(mock, settings).finally(mock.close);
  });
}

/** The request that follows a reply, with a result for each of its calls. */
function after({ message }) {
  const results = message.toolCalls.map(({ id }) => ({ role: "tool", toolCallId: id, content: "Text" }));
  return { ...ask, messages: [...ask.messages, message, ...results.length ? results : ask.messages] };
}

for (const name of [CLAUDE, GPT]) {
  modelTest(`${name}: a reply with reasoning goes back as it came`, async (mock, settings) => {
    mock.steps.push({ thinks: 50, text: "Looking.", tools: READS, usage: { cacheRead: 400 } });
    const model = openModel(settings(name));
    const pieces = [];
    const reply = await model.reply({ ...ask, onText: (piece) => pieces.push(piece) });
    assert.deepEqual(pieces, ["Look", "ing."]);
    assert.deepEqual(reply.usage, { input: 1000, output: 100, cacheRead: 400, cacheWrite: 0 });
    assert.deepEqual(reply.message.toolCalls.map((call) => call.arguments), ['{"file":"a"}', '{"file":"b"}']);
    await model.reply(after(reply));
    const { messages, input, store } = mock.requests[1].body;
    const types = (messages?.[1].content ?? input.slice(1, -2)).map(({ type }) => type).join(" ");
    assert.deepEqual(
      [types, store],
      name === GPT
        ? ["reasoning message function_call function_call", false]
        : ["thinking text thinking tool_use thinking tool_use", undefined],
    );
  });

  modelTest(`${name}: thinking does not use up the room for an answer`, async (mock, settings) => {
    mock.steps.push({ thinks: 9000, text: "Answer" }, { thinks: 1e6 }, { thinks: 1e6 });
    const question = { system: "", prompt: "Hello" };
    assert.equal(await complete(settings(name), question), "Answer");
    await assert.rejects(complete(settings(name), question), { message: /output limit on thinking/ });
    const model = openModel(settings(name));
    const cut = await model.reply({ ...ask, maxTokens: 100 });
    assert.equal(cut.stop, "length");
    assert.equal((await model.reply(after(cut))).message.content, "Done.");
  });
}

modelTest(
  "Claude's notes between calls are shown, and asked only of models that write them",
  async (mock, settings) => {
    const step = { thinks: 50, narration: "Reading both.", text: "Now.", tools: READS };
    const shown = async (name) => {
      let text = "";
      mock.steps.push(step);
      const { message } = await openModel(settings(name)).reply({ ...ask, onText: (piece) => text += piece });
      assert.equal(message.content, "Now.");
      return text;
    };
    for (const name of [CLAUDE, "claude-opus-5-6", "claude-fable-5"]) {
      assert.equal(await shown(name), "Reading both.\n\nNow.", name);
    }
    for (
      const name of ["claude-haiku-4-5-20251001", "claude-opus-4-8", "claude-3-5-haiku", "claude-sonnet-5"]
    ) {
      assert.deepEqual([await shown(name), mock.requests.at(-1).body.thinking], ["Now.", undefined], name);
    }
    mock.steps.push({
      status: 400,
      message: "thinking.adaptive.display: Input should be 'summarized', 'omitted'",
    });
    assert.equal(await shown(CLAUDE), "Now.");
  },
);

const CHAT = "/v1/chat/completions";
const RESPONSES = "/v1/responses";
const MISSING = { status: 404, message: "Not found" };
const routes = [
  ["a compatible server gets chat completions", "qwen3", "/v1", [], [CHAT, CHAT]],
  ["so does an older GPT behind a gateway", "gpt-5.4", "/v1", [], [CHAT, CHAT]],
  ["a newer one gets the Responses API", "openai/gpt-6-astra", "/v1", [], [RESPONSES, RESPONSES]],
  ["the address may name it", "qwen3", RESPONSES, [], [RESPONSES, RESPONSES]],
  [
    "or the server ask for it",
    "alias",
    "/v1",
    [{ status: 400, message: "To use tools, use /v1/responses" }],
    [
      CHAT,
      RESPONSES,
      RESPONSES,
    ],
  ],
  ["a gateway may lack it", "openai/gpt-6-astra", "/v1", [MISSING, MISSING], [
    RESPONSES,
    "/responses",
    CHAT,
    CHAT,
  ]],
];

for (const [name, modelName, path, steps, want] of routes) {
  modelTest(`choosing the API: ${name}`, async (mock, settings) => {
    mock.steps.push(...steps, { tools: READS });
    const model = openModel(settings(modelName, path));
    await model.reply(after(await model.reply(ask)));
    assert.deepEqual(mock.requests.map(({ path }) => path), want);
  });
}

modelTest("OpenAI itself gets the Responses API, whatever the model", async (mock, settings) => {
  const realFetch = fetch;
  globalThis.fetch = (url, init) => realFetch(mock.url + new URL(url).pathname, init);
  try {
    await openModel({ ...settings("gpt-4.1"), baseUrl: "https://api.openai.com/v1" }).reply(ask);
  } finally {
    globalThis.fetch = realFetch;
  }
  const [{ path, body }] = mock.requests;
  assert.deepEqual([path, body.include, body.tools[0].strict], [RESPONSES, undefined, false]);
});

modelTest(
  "a response that fails in the stream is tried again only if that can help",
  async (mock, settings) => {
    const failed = (code) =>
      stream({ type: "response.failed", response: { status: "failed", error: { code } } });
    const reply = () => openModel(settings(GPT)).reply({ ...ask, retries: 1 });
    mock.steps.push(stream({ type: "error", code: "server_error", message: "Oops" }), { text: "Answer" });
    assert.equal((await reply()).message.content, "Answer");
    for (
      const [code, reason] of [["context_length_exceeded", "context-overflow"], [
        "invalid_prompt",
        "model-error",
      ]]
    ) {
      mock.steps.push(failed(code));
      await assert.rejects(reply(), { reason });
    }
  },
);

modelTest(
  "every server's words for a full context mean an overflow, and a rate limit's do not",
  async (mock, settings) => {
    const overflows = [
      "Input tokens exceed the configured limit of 272000 tokens.",
      "Your input exceeds the context window of this model.",
      "prompt is too long: 210000 tokens > 200000 maximum",
      "input length and `max_tokens` exceed context limit: 198000 + 16000 > 200000",
      "Input is too long for requested model.",
      "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
      "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
      "prompt token count of 140000 exceeds the limit of 128000",
      "the request exceeds the available context size",
    ];
    const cases = [
      ...overflows.map((message) => [400, message, "context-overflow"]),
      [429, "Input tokens per minute exceeded", "model-rate-limited"],
      [400, "Unknown parameter: input[0].tokens", "model-error"],
    ];
    for (const [status, message, reason] of cases) {
      mock.steps.push({ status, message });
      await assert.rejects(openModel(settings(GPT)).reply(ask), { reason }, message);
    }
  },
);

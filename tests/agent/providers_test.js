import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Meter } from "../../src/agent/loop/meter.ts";
import { complete } from "../../src/agent/providers/complete.ts";
import { retryDelay } from "../../src/agent/providers/errors.ts";
import { openModel } from "../../src/agent/providers/model.ts";
import { modelSettings } from "../../src/agent/providers/settings.ts";
import { ThinkingFilter } from "../../src/agent/providers/thinking.ts";
import { hostOf } from "../support/host.js";
import { mockModel } from "../support/mock_model.js";
import { scratchTest } from "../support/scratch.js";
import { modelEnv, PROVIDERS } from "../support/shell.js";

const LOCAL = "http://127.0.0.1:1/v1";
const settingsOf = (s, env, choice) => modelSettings(hostOf(s, { env }), choice);
const writeFile = (s, file) => s.write(`${s.home}/.keryx/model.json`, file);
const ask = { system: "Be brief.", messages: [{ role: "user", content: "Hello" }] };
const events = (...list) => ({
  headers: { "content-type": "text/event-stream" },
  body: list.map((it) => `${it.type ? `event: ${it.type}\n` : ""}data: ${JSON.stringify(it)}\n\n`).join(""),
});

const choices = [
  ["nothing is set", {}, "", undefined],
  ["blank variables are unset", { ANTHROPIC_API_KEY: " ", OPENAI_BASE_URL: "" }, "", undefined],
  ["a provider without key or address is no model", { KERYX_PROVIDER: "openai" }, "", undefined],
  ["an address is enough", { OPENAI_BASE_URL: `${LOCAL}/` }, "", { provider: "openai", baseUrl: LOCAL }],
  ["of two, Anthropic", { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" }, "", {
    provider: "anthropic",
    apiKey: "a",
  }],
  ["unless one is named", { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o", KERYX_PROVIDER: "OpenAI" }, "", {
    apiKey: "o",
  }],
  [
    "the file outranks a stray key",
    { ANTHROPIC_API_KEY: "a" },
    `\ufeff{"baseUrl": "${LOCAL}", // mine\r\n"model": "qwen3",}`,
    { provider: "openai", model: "qwen3", apiKey: undefined },
  ],
  [
    "one provider's address never gets the other's key",
    { ANTHROPIC_API_KEY: "a", KERYX_PROVIDER: "anthropic" },
    { baseUrl: LOCAL },
    { baseUrl: "https://api.anthropic.com" },
  ],
  [
    "one model's price is not another's",
    { KERYX_MODEL: "other" },
    { baseUrl: LOCAL, model: "qwen3", price: { input: 1, output: 1 } },
    { model: "other", price: undefined },
  ],
];

for (const [name, env, file, want] of choices) {
  scratchTest(`choosing a model: ${name}`, (s) => {
    writeFile(s, file);
    const got = settingsOf(s, env);
    assert.deepEqual(got && Object.fromEntries(Object.keys(want).map((key) => [key, got[key]])), want);
  });
}

scratchTest("wrong settings are refused by name", (s) => {
  const cases = [
    [{ OPENAI_BASE_URL: "localhost:11434" }, "", "invalid-base-url"],
    [{ KERYX_PROVIDER: "ollama" }, "", "unknown-provider"],
    [{}, { contextWindow: "large" }, "corrupt-record"],
    [{}, { price: { input: 1 } }, "corrupt-record"],
    [{}, { models: { a: { price: 1 } } }, "corrupt-record"],
    [{}, { schemaVersion: 2 }, "unsupported-schema-version"],
  ];
  for (const [env, file, reason] of cases) {
    writeFile(s, file);
    assert.throws(() => settingsOf(s, env), { reason });
  }
});

const delays = [
  ["backs off", { status: 529 }, 2, 2000],
  ["up to a ceiling", {}, 9, 8000],
  ["obeys seconds", { status: 429, headers: { "retry-after": "7" } }, 0, 7000],
  ["obeys a date", { status: 503, headers: { "retry-after": new Date(5000).toUTCString() } }, 0, 5000],
  ["will not wait for an hour", { status: 429, headers: { "retry-after": "3600" } }, 0, undefined],
  ["obeys x-should-retry", { status: 500, headers: { "x-should-retry": "false" } }, 0, undefined],
  ["does not repeat a bad request", { status: 400 }, 0, undefined],
  ["does not wait for credit", { status: 429, detail: "You exceeded your current quota" }, 0, undefined],
];

for (const [name, { status, headers, detail = "" }, attempt, want] of delays) {
  Deno.test(`retrying ${name}`, () => {
    assert.equal(retryDelay({ status, headers: new Headers(headers), detail }, attempt, 0, 0), want);
  });
}

scratchTest("a key is sent where there is one, and never shown", async (s) => {
  const key = crypto.randomUUID();
  for (const provider of PROVIDERS) {
    const mock = await mockModel([{ text: "Answer" }, { status: 401, message: `Incorrect key ${key}` }]);
    const env = modelEnv(mock, provider);
    const question = { system: "", prompt: "Hello" };
    assert.equal(await complete(settingsOf(s, env), question), "Answer");
    const keyed = settingsOf(s, {
      ...env,
      [`${provider === "anthropic" ? "ANTHROPIC" : "OPENAI"}_API_KEY`]: key,
    });
    await assert.rejects(complete(keyed, question), { message: /Incorrect key \[key\]$/ });
    assert.ok(JSON.stringify(mock.requests[1].headers).includes(key));
    mock.close();
  }
});

scratchTest("a local server is found with or without /v1, and its own model is used", async (s) => {
  const mock = await mockModel(() => ({ text: "Answer" }));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/v1/models") {
      return Response.json({ data: [{ id: "nomic-embed-text" }, { id: "qwen3" }] });
    }
    if (pathname !== "/v1/chat/completions") return new Response("404 page not found", { status: 404 });
    const body = await request.text();
    if (JSON.parse(body).model === "qwen3") return fetch(mock.url + pathname, { method: "POST", body });
    return Response.json({ error: { message: "no such model" } }, { status: 404 });
  });
  const reply = (path, choice) =>
    openModel(settingsOf(s, { OPENAI_BASE_URL: `http://127.0.0.1:${server.addr.port}${path}` }, choice))
      .reply(ask);
  for (const path of ["/v1", "", "/v1/chat/completions"]) {
    assert.equal((await reply(path)).message.content, "Answer");
  }
  await assert.rejects(reply("", { model: "other" }), {
    reason: "model-not-found",
    message: /no such model/,
  });
  await assert.rejects(reply("/api"), { hint: /address of the API/ });
  await server.shutdown();
  mock.close();
});

const read = (file, more) => ({ ...more, function: { name: "read", arguments: JSON.stringify({ file }) } });
const delta = (delta) => ({ choices: [{ delta }] });
const calls = (...tool_calls) => delta({ content: "", tool_calls });
const stream = (...chunks) =>
  events(delta({ content: "Hi" }), ...chunks, { choices: [{ finish_reason: "stop" }] });
const whole = (value) => ({ body: JSON.stringify(value) });
const use = (file) => ({ type: "tool_use", id: file, name: "read", input: { file } });
const plain = stream(calls(read("a"), read("b")));

/** Each says "Hi", and reads the files a and b. */
const dialects = [
  ["calls with neither index nor id", [plain]],
  ["calls that share an index", [
    stream(calls(read("a", { index: 0 })), calls(read("b", { index: 0, id: "b" }))),
  ]],
  ["calls that share an id", [
    stream(calls(read("a", { index: 0, id: "x" }), read("b", { index: 1, id: "x" }))),
  ]],
  ["a name repeated with each piece", [stream(
    ...['{"file":', '"a"}', ""].map((piece) =>
      calls({ index: 0, id: "a", function: { name: "read", arguments: piece } })
    ),
    calls(read("b", { index: 1 })),
  )]],
  ["arguments as an object", [
    stream(calls({ function: { name: "read", arguments: { file: "a" } } }, read("b"))),
  ]],
  ["[DONE] with no finish_reason", [{
    ...plain,
    body: plain.body.replace(/\{"choices":\[\{"finish.*/, "[DONE]"),
  }]],
  ["a stream labelled as JSON", [{ body: plain.body }]],
  ["a refusal of stream_options", [{ status: 400, message: "Unknown field: stream_options" }, plain]],
  ["a wrong path answered with 200", [whole({ error: "Unexpected endpoint or method" }), plain]],
  ["a whole reply", [
    whole({
      choices: [{ message: { content: "<think>Hm.</think>\nHi", tool_calls: [read("a"), read("b")] } }],
    }),
  ]],
  ["a whole reply in Anthropic's format", [
    whole({ content: [{ type: "text", text: "Hi" }, use("a"), use("b")] }),
  ], "anthropic"],
];

for (const [name, steps, provider = "openai"] of dialects) {
  scratchTest(`a local server's dialect: ${name}`, async (s) => {
    const mock = await mockModel(steps);
    const { message } = await openModel(settingsOf(s, modelEnv(mock, provider))).reply({
      ...ask,
      retries: 0,
    });
    assert.equal(message.content, "Hi");
    assert.deepEqual(message.toolCalls.map((call) => call.name + call.arguments), [
      'read{"file":"a"}',
      'read{"file":"b"}',
    ]);
    assert.equal(new Set(message.toolCalls.map(({ id }) => id).filter(Boolean)).size, 2);
    mock.close();
  });
}

scratchTest("a server that counts nothing is estimated, as the model that it says it is", async (s) => {
  writeFile(s, { models: { qwen3: { contextWindow: 8000, price: { input: 1e6, output: 0 } } } });
  const mock = await mockModel([
    stream({ model: "qwen3" }, delta({ reasoning_content: "Hm." }), calls(read("a"))),
  ]);
  const settings = settingsOf(s, modelEnv(mock, "openai"));
  const meter = new Meter(openModel(settings), settings);
  const { message } = await meter.reply(ask);
  assert.ok(meter.estimated && meter.usage.input > 0 && meter.usage.output > 0);
  assert.deepEqual([meter.modelName, meter.contextWindow, meter.costUsd], ["qwen3", 8000, meter.usage.input]);
  await meter.reply({ ...ask, messages: [...ask.messages, message] });
  assert.equal(mock.requests[1].body.messages.at(-1).reasoning_content, "Hm.");
  mock.close();
});

Deno.test("leading reasoning is dropped wherever the stream is split, and nothing else is", () => {
  const cases = [["\n<think>a </b></think>\n\nSaid </think>", "Said </think>"], ["<think>cut off", ""]]
    .concat(["<thin", " <b> then <think>", "plain"].map((text) => [text, text]));
  return fc.assert(
    fc.property(fc.constantFrom(...cases), fc.integer({ min: 1, max: 12 }), ([text, want], size) => {
      const filter = new ThinkingFilter();
      const pieces = text.match(new RegExp(`.{1,${size}}`, "gs"));
      assert.equal(pieces.map((piece) => filter.push(piece)).join("") + filter.end(), want);
    }),
    { seed: 1 },
  );
});

scratchTest("signed reasoning goes back to Anthropic unchanged", async (s) => {
  const delta = (delta) => ({ type: "content_block_delta", index: 0, delta });
  const mock = await mockModel([events(
    {
      type: "content_block_start",
      index: 0,
      content_block: { type: "thinking", thinking: "", signature: "" },
    },
    delta({ type: "thinking_delta", thinking: "Hm." }),
    delta({ type: "signature_delta", signature: "signed" }),
    { type: "content_block_start", index: 1, content_block: { type: "text", text: "Hi" } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 5 } },
  )]);
  const model = openModel(settingsOf(s, modelEnv(mock)));
  const { message } = await model.reply(ask);
  await model.reply({ ...ask, messages: [...ask.messages, message, ...ask.messages] });
  assert.deepEqual(mock.requests[1].body.messages[1].content, [
    { type: "thinking", thinking: "Hm.", signature: "signed" },
    { type: "text", text: "Hi" },
  ]);
  mock.close();
});

scratchTest("a refused credential is named by the variable that it came from", async (s) => {
  const mock = await mockModel(() => ({ status: 401 }));
  for (const name of ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]) {
    const model = openModel(settingsOf(s, { ...modelEnv(mock), [name]: "wrong" }));
    await assert.rejects(model.reply(ask), { reason: "model-auth-failed", hint: `Check ${name}.` });
  }
  mock.close();
});

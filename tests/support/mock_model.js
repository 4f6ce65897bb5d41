// A scripted model on loopback. It is the only thing that the tests mock.
import { Buffer } from "node:buffer";
import http from "node:http";
import { anthropic } from "./mock_model/anthropic.js";
import { gemini } from "./mock_model/gemini.js";
import { openaiChat } from "./mock_model/openai_chat.js";
import { openaiResponses } from "./mock_model/openai_responses.js";
import { listenOnLoopback } from "./listen.js";

const APIS = [anthropic, openaiChat, openaiResponses, gemini];

/**
 * Serves Anthropic Messages, OpenAI chat completions and responses, and Gemini, streamed or not.
 * Each request takes the next step; after the last, the model says "Done.".
 *
 * A step is a reply, or a function (perhaps async) from the recorded request to a reply:
 * - `{text}`, `{tool, input}`, `{tools: [{tool, input}]}`, or text and tools together. An `input`
 *   that is a string is sent as it is, so it can be broken JSON.
 * - Beside those: `usage: {input, output, cacheRead, cacheWrite}`, and `stop`, the API's own stop reason.
 * - `thinks`: the output tokens that the model spends on reasoning, which comes before its text and each call.
 *   If the request allows no more, it gives no answer. `narration` is Claude's note in a thinking block.
 * - Faults: `{status, message, headers}` answers with an error and `{body}` with those bytes. Beside a
 *   reply, `fault` acts after `after` events (default: half): "drop" breaks the connection, "end" ends
 *   the response early, "hang" sends no more, and "error" sends the API's error event.
 *
 * A request that breaks a rule of the real API gets its 400, takes no step and is listed in `refused`.
 *
 * `steps` may also be one function that answers every request. With `agent: true`, requests that offer
 * no tools (a client's titles and summaries) take no step.
 */
export async function mockModel(steps = [], { agent = false } = {}) {
  const requests = [];
  const refused = [];
  const next = (request) => {
    if (agent && !offersTools(request.body)) return {};
    const step = typeof steps === "function" ? steps : steps.shift() ?? {};
    return typeof step === "function" ? step(request) : step;
  };
  if (Array.isArray(steps)) steps = [...steps];

  const server = http.createServer(async (incoming, response) => {
    const text = Buffer.concat(await Array.fromAsync(incoming).catch(() => [])).toString();
    const path = incoming.url.split("?")[0];
    if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 1, totalTokens: 1 });
    const api = APIS.find((api) => api.path.test(path));
    if (!api || !text) return sendJson(response, 404, { error: { message: `${path} is not mocked` } });
    const request = { path, headers: incoming.headers, body: JSON.parse(text), text, closed: false };
    response.on("close", () => request.closed = true);
    const broken = api.findBrokenRule?.(request);
    if (broken) {
      refused.push(broken);
      return sendJson(response, 400, api.error(broken, 400));
    }
    requests.push(request);
    answer(api, request, await next(request), response);
  });
  const port = await listenOnLoopback(server);

  return {
    port,
    /** Without `/v1`, which OpenAI clients expect at the end of their base URL. */
    url: `http://127.0.0.1:${port}`,
    /** `{path, headers, body, text, closed}` of each request, in order. */
    requests,
    refused,
    /** The steps not yet taken. Push to it to script more. */
    steps,
    /** Every string that reached the model, unescaped, for `includes`. */
    received: () => requests.flatMap(({ body }) => strings(body)).join("\n"),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Codex lists the tools of its newer models as an item of the input. */
function offersTools({ tools, input }) {
  return tools?.length > 0 || (Array.isArray(input) && input.some((item) => item.tools?.length > 0));
}

function answer(api, request, step, response) {
  if (step.body !== undefined) {
    const headers = { "content-type": "application/json", ...step.headers };
    return response.writeHead(step.status ?? 200, headers).end(step.body);
  }
  const error = api.error(step.message ?? "Scripted failure", step.status ?? 529);
  if (step.status) return sendJson(response, step.status, error, step.headers);

  const reply = normalize(step, request);
  const streamed = request.body.stream || request.path.includes(":stream");
  const parts = streamed
    ? api.events(reply, request.body).map(frame)
    : halves(JSON.stringify(api.whole(reply)));
  response.writeHead(200, { "content-type": streamed ? "text/event-stream" : "application/json" });
  if (!step.fault) return response.end(parts.join(""));
  response.write(parts.slice(0, step.after ?? Math.ceil(parts.length / 2)).join(""), () => {
    // Later, so that the client reads what was sent before it sees the break.
    if (step.fault === "drop") setTimeout(() => response.destroy(), 50);
    if (step.fault === "end") response.end();
    if (step.fault === "error") response.end(frame(error));
  });
}

function normalize(step, request) {
  const { max_tokens, max_output_tokens = max_tokens } = request.body;
  const spent = step.thinks >= max_output_tokens;
  if (spent) step = { thinks: step.thinks, text: "" };
  const calls = (step.tools ?? (step.tool ? [step] : [])).map(({ tool, input = {}, id }) => {
    const json = typeof input === "string" ? input : JSON.stringify(input);
    return { id: id ?? `call_${unique()}`, name: tool, input, json, pieces: halves(json) };
  });
  const text = step.text ?? (calls.length ? "" : "Done.");
  const usage = { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0, ...step.usage };
  return {
    id: unique(),
    model: request.body.model,
    text,
    pieces: halves(text),
    calls,
    usage,
    stop: step.stop,
    thinks: step.thinks,
    spent,
    narration: step.narration,
    request: request.body,
  };
}

function frame(event) {
  const data = typeof event === "string" ? event : JSON.stringify(event);
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
}

/** Streams come in more than one piece, so that a client which forgets to join them fails. */
function halves(text) {
  const characters = [...text];
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

function sendJson(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function strings(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

const unique = () => crypto.randomUUID().replaceAll("-", "").slice(0, 24);

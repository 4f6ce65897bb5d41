// OpenAI and servers like it: finds the address, and which of the two APIs to use there. The build leaves out the
// SDK's resource classes, so requests go through the client's own `get` and `post`.
import { OpenAI } from "openai/client";
import { needsResponsesApi } from "./catalog.ts";
import { classifyError, isMisaddressed } from "./errors.ts";
import { buildChatRequest, readChatReply } from "./openai_chat.ts";
import { buildResponsesRequest, readResponse } from "./openai_responses.ts";
import type { ModelSettings } from "./settings.ts";
import type { ModelRequest, ProviderClient } from "./types.ts";

export function connect({ baseUrl, apiKey }: ModelSettings): ProviderClient {
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey ?? "none",
    defaultHeaders: apiKey ? {} : { Authorization: null },
    maxRetries: 0,
    logLevel: "off",
    // The SDK takes any Web Worker for a browser, and every keryx command runs in one.
    dangerouslyAllowBrowser: true,
  });
  const { hostname } = new URL(baseUrl);
  const official = /\.(openai|azure)\.com$/.test(hostname);
  let base = baseUrl.replace(/\/(chat\/completions|responses)$/, "");
  /** Set once the address or the server has said which API it is. */
  let usesResponses = base === baseUrl ? undefined : baseUrl.endsWith("/responses");
  let asksUsage = true;

  /** People give the address with `/v1` and without, and servers answer at one, the other or both. */
  async function atEitherBase<T>(ask: (base: string) => Promise<T>): Promise<T> {
    try {
      return await ask(base);
    } catch (error) {
      if (official || !isMisaddressed(classifyError(error))) throw error;
      const other = base.endsWith("/v1") ? base.slice(0, -3) : `${base}/v1`;
      return await ask(other).then((answer) => (base = other, answer), (second) => {
        throw isMisaddressed(classifyError(second)) ? error : second;
      });
    }
  }

  /** Posts to a path below the address, and reads the reply. */
  const post = (path: string, body: object, read: typeof readResponse, request: ModelRequest) =>
    atEitherBase(async (at) =>
      read(await client.post(`${at}/${path}`, { body, signal: request.signal }).asResponse(), request)
    );

  const sendChat: ProviderClient["send"] = async (model, request) => {
    const usage = asksUsage ? { stream_options: { include_usage: true } } : {};
    const body = { ...buildChatRequest(model, request, official), ...usage };
    try {
      return await post("chat/completions", body, readChatReply, request);
    } catch (error) {
      if (!asksUsage || !classifyError(error).detail.includes("stream_options")) throw error;
      asksUsage = false;
      return sendChat(model, request);
    }
  };

  const sendResponses: ProviderClient["send"] = (model, request) =>
    post("responses", buildResponsesRequest(model, request), readResponse, request);

  /** A gateway may lack the Responses API, or hide a model that needs it behind another name. */
  const send: ProviderClient["send"] = async (model, request) => {
    const responses = usesResponses ?? (hostname.endsWith(".openai.com") || needsResponsesApi(model));
    try {
      return await (responses ? sendResponses : sendChat)(model, request);
    } catch (error) {
      const fault = classifyError(error);
      const isWrongApi = responses
        ? isMisaddressed(fault)
        : /\/responses\b|Responses API/i.test(fault.detail);
      if (usesResponses !== undefined || !isWrongApi) throw error;
      usesResponses = !responses;
      return send(model, request);
    }
  };

  return {
    send,
    listModels: (signal) =>
      atEitherBase(async (at) => {
        const { data } = await client.get<{ data: { id: string }[] }>(`${at}/models`, { signal });
        return data.map(({ id }) => id);
      }),
  };
}

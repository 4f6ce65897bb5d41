// OpenAI and servers like it: finds the address, and which of the two APIs to use there. The build leaves out the
// SDK's resource classes, so requests go through the client's own `get` and `post`.
import { OpenAI } from "openai/client";
import { needsResponsesApi } from "./catalog.ts";
import { classifyError, isMisaddressed } from "./errors.ts";
import { readChatReply } from "./openai_chat_reply.ts";
import { buildChatRequest } from "./openai_chat_request.ts";
import { buildResponsesRequest, readResponse } from "./openai_responses.ts";
import type { ModelSettings } from "./settings.ts";
import type { Wire } from "./types.ts";

export function connect({ baseUrl, apiKey }: ModelSettings): Wire {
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

  const sendChat: Wire["send"] = async (model, request) => {
    const usage = asksUsage ? { stream_options: { include_usage: true } } : {};
    const options = {
      body: { ...buildChatRequest(model, request, official), ...usage },
      signal: request.signal,
    };
    try {
      return await atEitherBase(async (at) =>
        readChatReply(await client.post(`${at}/chat/completions`, options).asResponse(), request)
      );
    } catch (error) {
      if (!asksUsage || !classifyError(error).detail.includes("stream_options")) throw error;
      asksUsage = false;
      return sendChat(model, request);
    }
  };

  const sendResponses: Wire["send"] = (model, request) => {
    const options = { body: buildResponsesRequest(model, request), signal: request.signal };
    return atEitherBase(async (at) =>
      readResponse(await client.post(`${at}/responses`, options).asResponse(), request)
    );
  };

  /** A gateway may lack the Responses API, or hide a model that needs it behind another name. */
  const send: Wire["send"] = async (model, request) => {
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

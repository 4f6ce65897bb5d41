// Asking Prometheus, Alertmanager or Loki.
import type { ZodType } from "zod";
import { causeMessage, CERTIFICATE_HINT, Refusal } from "../../refusal.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { formatBytes } from "../../text/limits.ts";
import { isObject } from "../../text/strings.ts";
import type { SourceSettings } from "../settings.ts";
import { splitCredentials } from "../url_credentials.ts";

export const MAX_ANSWER_BYTES = 8 << 20;

/** Sends a GET to a path below the source's address, and checks the answer's shape. */
export type Ask = <T>(path: string, parameters: Parameters, schema: ZodType<T>) => Promise<T>;
type Parameters = Record<string, string | number | readonly string[] | undefined>;

/** The response, with a body that fails and drops the connection once it is over the limit. */
export function limitBody(response: Response, onTooLarge?: () => void): Response {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) <= MAX_ANSWER_BYTES) return controller.enqueue(chunk);
      onTooLarge?.();
      throw answerTooLarge();
    },
  });
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response;
}

export function answerTooLarge(): Refusal {
  return new Refusal(
    "answer-too-large",
    `The answer is over ${formatBytes(MAX_ANSWER_BYTES)}`,
    "Ask for less.",
  );
}

export const isTooLarge = (error: unknown) => error instanceof Refusal && error.reason === "answer-too-large";

/** The runtime's own words name the address, which may hold a secret in its path or query. */
export function describeNetworkError(error: unknown): string {
  return causeMessage(error).replace(/^.*https?:\/\/\S+( \(\S+)? /s, "");
}

const isWebPage = (text: string) => /^\s*</.test(text);

function refuseStatus(
  { name, variable }: SourceSettings,
  { status, headers }: Response,
  text: string,
): Refusal {
  const refuse = (what: string, hint: string) =>
    new Refusal("source-failed", `${name} answered ${status}: ${what}`, hint);
  if (status >= 300 && status < 400) {
    const target = headers.get("location")?.replace(/\?.*/s, "");
    return refuse(
      `a redirect to ${target}, which is not followed`,
      `Set ${variable}_URL to the final address.`,
    );
  }
  const body = tryParseJson(text);
  const said = isObject(body) ? body.error ?? body.message : body;
  const what = typeof said === "string" ? said : isWebPage(text) ? "a web page" : text.trim() || "no text";
  if (status === 401 || status === 403) {
    return refuse(
      what,
      `Check the password in ${variable}_URL, ${variable}_QUERY_TOKEN and ${variable}_TENANT.`,
    );
  }
  if (status === 404) return refuse(what, `Check the path in ${variable}_URL.`);
  const isBusy = status >= 500 || status === 429 || status === 408;
  return refuse(what, isBusy ? "It is down or overloaded. Try again later." : "Correct the query.");
}

/** Needs the source's host in the grant. */
export function connect(source: SourceSettings, signal: AbortSignal): Ask {
  const { name, variable, token, tenant } = source;
  const { url: base, authorization = token && `Bearer ${token}` } = splitCredentials(source.url);
  const headers = new Headers({ Accept: "application/json" });
  if (authorization) headers.set("Authorization", authorization);
  if (tenant) headers.set("X-Scope-OrgID", tenant);

  return async (path, parameters, schema) => {
    const url = new URL(base);
    url.pathname = `${base.pathname.replace(/\/+$/, "")}/${path}`;
    for (const [key, values] of Object.entries(parameters)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(key, String(value));
    }
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, { headers, signal, redirect: "manual" });
      text = await limitBody(response).text();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const message = `${name} cannot be reached: ${describeNetworkError(error)}`;
      const hint = /certificate/i.test(message) ? CERTIFICATE_HINT : `Check ${variable}_URL.`;
      throw new Refusal("source-unreachable", message, hint);
    }
    if (!response.ok) throw refuseStatus(source, response, text);
    const answer = schema.safeParse(tryParseJson(text));
    if (answer.success) return answer.data;
    const page = isWebPage(text) ? ": it is a web page, perhaps a sign-in form" : "";
    throw new Refusal(
      "source-failed",
      `The answer does not come from ${name}'s API${page}`,
      `Check ${variable}_URL.`,
    );
  };
}

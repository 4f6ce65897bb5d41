// What a failed request means, and whether to try it again. Both SDKs throw errors of the same shape.
import { CERTIFICATE_HINT, errorMessage, Refusal } from "../../refusal.ts";
import { asObject, isObject, oneLine } from "../../text/strings.ts";
import type { ModelSettings } from "./settings.ts";

interface ProviderError {
  /** Absent if no answer came, or the stream broke. */
  status?: number;
  headers?: Headers;
  /** The name of the error, if the API gives one. */
  code?: string;
  detail: string;
}

const LONGEST_WAIT_MS = 60_000;
/** Each server has its own words for a request that does not fit the model's context. */
const OVERFLOW = [
  /(prompt|input) (is )?too long|too many tokens|request_too_large/i,
  /context.{0,12}(length|size|window|limit)|maximum (prompt|model) length|reduce the length of the messages/i,
  /(input|prompt) token.{0,60}exceed|exceed.{0,30}(token limit|number of tokens)/i,
];
const OUT_OF_CREDIT = /insufficient_quota|exceeded your current quota|credit balance/i;
const CERTIFICATE = /certificate|UnknownIssuer/i;

function errorDetail(error: unknown): string {
  if (!isObject(error)) return errorMessage(error);
  const inner = error.error ?? error.cause;
  if (inner) return errorDetail(inner);
  return typeof error.message === "string" ? error.message : JSON.stringify(error);
}

export function classifyError(error: unknown): ProviderError {
  const { status, headers, code } = asObject(error);
  return {
    status: typeof status === "number" ? status : undefined,
    headers: headers instanceof Headers ? headers : undefined,
    code: typeof code === "string" ? code : undefined,
    detail: errorDetail(error).replace(/(error trying to connect|client error \(Connect\)): /, "")
      .replace(/^error sending request( from \S+)? for url \(.*?\): /, ""),
  };
}

/** The server is there, but has no such API at that path. An unknown model is another matter. */
export function isMisaddressed({ status = 0, detail }: ProviderError): boolean {
  return [200, 404, 405].includes(status) && !/\bmodel\b/i.test(detail);
}

/** A rate limit may speak of too many tokens too. */
function isOverflow({ status, code, detail }: ProviderError): boolean {
  if (status === 413 || code === "context_length_exceeded") return true;
  return status !== 429 && OVERFLOW.some((pattern) => pattern.test(detail));
}

function readRetryAfter(headers: Headers | undefined, now: number): number | undefined {
  const after = headers?.get("retry-after") || "none";
  return [Number(headers?.get("retry-after-ms") || NaN), Number(after) * 1000, Date.parse(after) - now]
    .find(Number.isFinite);
}

/** How long to wait before retry number `attempt` (from 0). Undefined if trying again cannot help. */
export function retryDelay(
  fault: ProviderError,
  attempt: number,
  now: number,
  random: number,
): number | undefined {
  const { status, headers, detail } = fault;
  const told = headers?.get("x-should-retry");
  const transient = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  const permanent = OUT_OF_CREDIT.test(detail) || CERTIFICATE.test(detail) || isOverflow(fault);
  if (told ? told !== "true" : !transient || permanent) return undefined;
  const wait = readRetryAfter(headers, now) ?? Math.min(500 * 2 ** attempt, 8000) * (1 - random / 4);
  return wait > LONGEST_WAIT_MS ? undefined : Math.max(wait, 0);
}

/** One line for a person. A server may quote the key that it was sent. */
export function describeProviderError({ status, detail }: ProviderError, settings: ModelSettings): string {
  const key = settings.apiKey ?? settings.authToken ?? "";
  const said = oneLine(key.length < 8 ? detail : detail.replaceAll(key, "[key]"), 300);
  const { host } = new URL(settings.baseUrl);
  if (status === undefined) return `The connection to ${host} failed: ${said}`;
  return `${host} answered ${status}: ${said.replace(`${status} `, "")}`;
}

export function providerRefusal(fault: ProviderError, settings: ModelSettings): Refusal {
  const { status, detail } = fault;
  const prefix = settings.provider.toUpperCase();
  const refusal = (reason: string, hint: string) =>
    new Refusal(reason, describeProviderError(fault, settings), hint);
  if (status === 401 || status === 403) {
    return refusal("model-auth-failed", `Check ${prefix}_${settings.authToken ? "AUTH_TOKEN" : "API_KEY"}.`);
  }
  if (OUT_OF_CREDIT.test(detail)) {
    return refusal("model-out-of-credit", "Check your provider's billing page.");
  }
  if (status === 429) return refusal("model-rate-limited", "Wait a little, then try again.");
  if (isOverflow(fault)) {
    return refusal("context-overflow", "Send less, or set contextWindow in ~/.keryx/model.json.");
  }
  if (isMisaddressed(fault)) {
    return refusal("model-not-found", `Check ${prefix}_BASE_URL: it must be the address of the API.`);
  }
  if (status === 404) return refusal("model-not-found", `Check KERYX_MODEL and ${prefix}_BASE_URL.`);
  if (status !== undefined) return refusal("model-error", "Try again, or choose another model.");
  return refusal(
    "model-unreachable",
    CERTIFICATE.test(detail) ? CERTIFICATE_HINT : `Check that the server is running, and ${prefix}_BASE_URL.`,
  );
}

import { readStored, writeStored } from "./storage.ts";

export const TOKEN_KEY = "keryx-probe-token";
/** On a poor mobile network a request may neither fail nor end. */
const TIMEOUT_MS = 30_000;
/** From then on the header says that the page may be out of date. */
const OVERDUE_MS = 4000;
/** Servers and proxies drop a request with a longer header, which would look like a fault of the network. */
export const MAX_TOKEN_LENGTH = 4000;

export const readToken = () => readStored(TOKEN_KEY);
export const writeToken = (token: string | undefined) => writeStored(TOKEN_KEY, token);

/** An answer of the service itself, as opposed to a fault of the network or of a proxy. */
export class Refused extends Error {
  constructor(readonly reason: string, readonly detail: string, readonly status: number, hint = "") {
    super(`${detail}. ${hint}`);
  }
}

export const isRefused = (error: unknown, reason: string) =>
  error instanceof Refused && error.reason === reason;

/** A header holds bytes, and `fetch` throws on any other character. */
const toHeader = (text: string) =>
  String.fromCharCode(...new TextEncoder().encode(text.replace(/\p{Cc}/gu, "")));

const overdue = new Set<Promise<unknown>>();

function markIfOverdue<T>(answer: Promise<T>): Promise<T> {
  const mark = () => document.body.classList.toggle("slow", overdue.size > 0);
  const timer = setTimeout(() => {
    overdue.add(answer);
    mark();
  }, OVERDUE_MS);
  return answer.finally(() => {
    clearTimeout(timer);
    overdue.delete(answer);
    mark();
  });
}

async function request<T>(method: string, path: string, body?: object): Promise<[T, Headers]> {
  const token = readToken();
  if (token && token.length > MAX_TOKEN_LENGTH) {
    throw new Refused("unauthorized", "The token is too long", 401);
  }
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${toHeader(token)}` } : {};
  if (body) headers["Content-Type"] = "application/json";
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await markIfOverdue(fetch(path, { method, headers, body: JSON.stringify(body), signal }))
    .catch(() => {});
  const answer = await response?.json().catch(() => {});
  if (response?.ok && answer) return [answer, response.headers];
  if (response && answer?.reason) {
    throw new Refused(answer.reason, answer.detail, response.status, answer.hint);
  }
  const status = response && !response.ok ? ` (HTTP ${response.status})` : "";
  throw new Error(`The service did not answer${status}.`);
}

/** A tag that escapes each value in a path. Paths are relative, so the console works below a proxy's prefix. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export const send = async <T>(method: string, to: string, body?: object) =>
  (await request<T>(method, to, body))[0];
export const get = <T>(from: string) => send<T>("GET", from);

/** One page of a list, and the length of the whole. */
export async function getPage<T>(from: string): Promise<{ items: T[]; total: number }> {
  const [items, headers] = await request<T[]>("GET", from);
  return { items, total: Number(headers.get("X-Total-Count") ?? items.length) };
}

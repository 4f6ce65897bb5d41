import type { Context } from "hono";
import { Refusal } from "../../refusal.ts";
import { encode, isObject, joinBytes } from "../../text/strings.ts";
import { badRequest } from "../intake/alert.ts";
import type { Service } from "../service.ts";

/** Who may call: anyone, the holder of the token, a sender that signs, or Alertmanager, which cannot. */
export type Access = "open" | "operator" | "signed" | "alertmanager";

/** Recorded as the actor, since the token does not identify a person. */
export const OPERATOR = "operator";

export interface Call {
  service: Service;
  http: Context;
  /** A parameter of the path. */
  param(name: string): string;
  /** The JSON object that was sent; empty for no body. */
  body: Record<string, unknown>;
}

export interface Route {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  access: Access;
  maxBytes: number;
  /** Anything but a `Response` is sent as JSON. */
  handle(call: Call): unknown;
}

export function route(
  line: `${Route["method"]} /${string}`,
  handle: Route["handle"],
  { access = "operator", maxKiB = 128 }: { access?: Access; maxKiB?: number } = {},
): Route {
  const [method, path] = line.split(" ") as [Route["method"], string];
  return { method, path, access, maxBytes: maxKiB * 1024, handle };
}

/** A sender that is cut off mid-body sees a broken pipe and retries, so this much more is read and dropped. */
const DRAINED_BYTES = 4 << 20;

/** Keeps no more than the limit, whatever length the sender declared. */
export async function readBody(request: Request, maxBytes: number): Promise<Uint8Array> {
  const declared = request.headers.has("transfer-encoding") ? null : request.headers.get("content-length");
  if (declared !== null && Number(declared) <= maxBytes) return new Uint8Array(await request.arrayBuffer());
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = Number(declared) > maxBytes + DRAINED_BYTES ? Infinity : 0;
  for await (const chunk of size === 0 ? request.body ?? [] : []) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
    else if (size > maxBytes + DRAINED_BYTES) break;
  }
  if (size > maxBytes) {
    throw new Refusal("body-too-large", `The body is over ${maxBytes} bytes`, "Send less.");
  }
  return joinBytes(chunks);
}

const decoder = new TextDecoder();

/** A 64-bit id does not fit a number, and two that are rounded alike would be taken for one event. */
function keepLargeIds(_key: string, value: unknown, context?: { source?: string }): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source ?? value : value;
}

export function parseJsonObject(bytes: Uint8Array): Record<string, unknown> {
  const text = decoder.decode(bytes);
  try {
    const value = JSON.parse(text, /\d{16}/.test(text) ? keepLargeIds : undefined);
    if (isObject(value)) return value;
  } catch {
    // Refused below, like any other body that is no object.
  }
  throw badRequest("The body must be a JSON object");
}

export function parseLimit(http: Context, fallback: number): number {
  const given = http.req.query("limit") ?? String(fallback);
  if (/^[1-9]\d{0,5}$/.test(given)) return Number(given);
  throw badRequest("limit must be a whole number from 1 to 999999");
}

/** `offset` and `limit`, as the start and the end of a slice. */
export function parsePage(http: Context, fallbackLimit: number): [number, number] {
  const offset = http.req.query("offset") ?? "0";
  if (!/^\d{1,9}$/.test(offset)) throw badRequest("offset must be a whole number");
  return [Number(offset), Number(offset) + parseLimit(http, fallbackLimit)];
}

export function json(value: unknown, status = 200, more: Record<string, string> = {}): Response {
  const headers = { "Content-Type": "application/json", "Cache-Control": "no-store", ...more };
  return new Response(JSON.stringify(value), { status, headers });
}

/** The `content` of a PUT: text of at most 256 KiB. */
export function parseContent({ content }: Call["body"]): string {
  if (typeof content !== "string") throw badRequest("content must be text");
  if (encode(content).length <= 256 * 1024) return content;
  throw new Refusal("body-too-large", "content is over 256 KiB", "Shorten it.");
}

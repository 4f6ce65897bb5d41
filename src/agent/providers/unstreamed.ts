import { parseFields } from "../../store/jsonl.ts";

/**
 * The reply of a server that ignores `stream`, known by the list in `field`. Undefined for a stream, which is
 * left unread. Anything else, such as a web page, is thrown in the shape of the SDKs' errors.
 */
export async function readUnstreamedReply<T>(
  response: Response,
  field: keyof T & string,
): Promise<T | undefined> {
  if (!/\b(json|html)\b/i.test(response.headers.get("content-type") ?? "")) return undefined;
  const text = await response.clone().text();
  if (/^(data|event):/.test(text)) return undefined;
  const body = parseFields(text);
  if (Array.isArray(body[field])) return body as T;
  const fault = { status: response.status, error: body.error };
  throw Object.assign(new Error("what it sent is not a reply of this API"), fault);
}

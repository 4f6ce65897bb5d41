import { redactSecrets } from "../../security/scan.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";

/** A secret that only its key gives away, as in `{"password": "…"}`, goes whole. */
function redactField(key: string, value: unknown): unknown {
  if (typeof value !== "string") return redactDeep(value);
  // Tool arguments may come as JSON text, which must still parse afterwards.
  const parsed = key === "arguments" ? tryParseJson(value) : undefined;
  if (isObject(parsed)) return JSON.stringify(redactDeep(parsed));
  const redacted = redactSecrets(value);
  if (redacted !== value || /\s/.test(value)) return redacted;
  const pair = `${key}=${value}`;
  return redactSecrets(pair) === pair ? value : "[redacted:secret]";
}

/** A copy of a JSON value with the secrets in all its strings replaced. */
export function redactDeep<T>(value: T): T {
  if (typeof value === "string") return redactSecrets(value) as T;
  if (Array.isArray(value)) return value.map(redactDeep) as T;
  if (!isObject(value)) return value;
  // A call and its result are paired by id, however random that looks.
  const isId = (key: string) => key === "id" || key === "toolCallId";
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, isId(key) ? field : redactField(key, field)]),
  ) as T;
}

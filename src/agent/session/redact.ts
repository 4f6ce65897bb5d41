import { redactSecrets } from "../../security/scan.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";

/** A call and its result are paired by these, however random they look. */
const ID_KEYS = ["id", "toolCallId"];

/** A secret that only its key gives away, as in `{"password": "…"}`, goes whole. */
function redactField(key: string, text: string): string {
  // Tool arguments may come as JSON text, which must still parse afterwards. An `id` there is the model's word.
  const parsed = key === "arguments" ? tryParseJson(text) : undefined;
  if (isObject(parsed)) return JSON.stringify(redactExcept(parsed, []));
  const redacted = redactSecrets(text);
  if (redacted !== text || /\s/.test(text)) return redacted;
  const pair = `${key}=${text}`;
  return redactSecrets(pair) === pair ? text : "[redacted:secret]";
}

function redactExcept(value: unknown, keptKeys: readonly string[]): unknown {
  if (typeof value === "string") return redactSecrets(value);
  if (Array.isArray(value)) return value.map((item) => redactExcept(item, keptKeys));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      if (keptKeys.includes(key)) return [key, field];
      return [key, typeof field === "string" ? redactField(key, field) : redactExcept(field, keptKeys)];
    }),
  );
}

/** A copy of a JSON value with the secrets in all its strings replaced. */
export function redactDeep<T>(value: T): T {
  return redactExcept(value, ID_KEYS) as T;
}

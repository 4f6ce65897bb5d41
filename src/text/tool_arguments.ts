// Models write null for an argument that they mean to leave out, and often put a number or a list in quotes.
import type * as z from "zod";
import { Refusal } from "../refusal.ts";
import { isTooDeep, TOO_DEEP } from "./limits.ts";
import { isObject } from "./strings.ts";

export function invalidArguments(why: string): Refusal {
  return new Refusal("invalid-arguments", `The arguments are not valid: ${why}`, "Call the tool again.");
}

/** The value as the type that the schema expects, if it can mean only that. Otherwise it stays as it is. */
function coerce(value: unknown, expected: string): unknown {
  if (expected === "string") return typeof value === "number" ? String(value) : value;
  if (typeof value !== "string") return value;
  if (value.trim() === "") return undefined;
  if (expected === "array" && !value.trimStart().startsWith("[")) {
    return value.split(",").map((it) => it.trim());
  }
  try {
    return JSON.parse(expected === "boolean" ? value.toLowerCase() : value) ?? undefined;
  } catch {
    return value;
  }
}

/** Checks a tool call's arguments, and refuses with `invalid-arguments`. */
export function parseArguments<S extends z.ZodObject>(schema: S, given: unknown): z.output<S> {
  if (isTooDeep(given)) throw invalidArguments(TOO_DEEP);
  const value: unknown = JSON.parse(JSON.stringify(given ?? {}, (_, it) => it ?? undefined));
  let result = schema.safeParse(value);
  if (result.error && isObject(value)) {
    for (const issue of result.error.issues) {
      const key = String(issue.path[0]);
      if (issue.code === "invalid_type" && issue.path.length === 1) {
        value[key] = coerce(value[key], issue.expected);
      }
    }
    result = schema.safeParse(value);
  }
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 10);
  throw invalidArguments(
    issues.map(({ path, message }) => `${path.join(".") || "all"}: ${message}`).join("; "),
  );
}

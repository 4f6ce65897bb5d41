import { tryParseJson } from "../../store/jsonl.ts";
import { isObject } from "../../text/strings.ts";
import { exitResult, joinedText, type Result } from "../activity.ts";

/** A result comes as JSON within a string. */
export function cursorResult(text: unknown): Result {
  const result = typeof text === "string" ? tryParseJson(text) : text;
  if (!isObject(result)) return exitResult(joinedText(text), undefined);
  const output = joinedText([result.output ?? result.stdout, result.stderr].filter(Boolean));
  return exitResult(output, typeof result.exitCode === "number" ? result.exitCode : undefined);
}

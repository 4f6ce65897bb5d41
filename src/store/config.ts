import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { isJsonTooDeep, MAX_EDITED_FILE_BYTES, TOO_DEEP } from "../text/limits.ts";
import { splitLines } from "../text/strings.ts";
import { tryParseJson } from "./jsonl.ts";
import { checkRecord, corruptRecord, type RecordFormat } from "./records.ts";
import type { System } from "./system.ts";

/** Parses JSON as people write it, with comments and trailing commas. An error names its line. */
export function parseLooseJson(text: string): { value: unknown; error?: string } {
  // Most files are plain JSON, which the runtime reads ten times as fast.
  let value = tryParseJson(text);
  if (value !== undefined) return { value };
  if (isJsonTooDeep(text)) return { value: undefined, error: TOO_DEEP };
  const errors: ParseError[] = [];
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    // The parser reads on after an error, and may then overflow on brackets that seemed to be in a string.
    if (errors.length === 0) throw error;
  }
  const first = errors[0];
  if (!first) return { value };
  const what = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
  return { value: undefined, error: `${what} at line ${splitLines(text.slice(0, first.offset)).length}` };
}

/** Reads a JSON file that people edit. Undefined if it is absent or empty; a broken one is refused. */
export function readConfig<T>(system: System, path: string, format: RecordFormat<T>): T | undefined {
  return parseConfig(system.readText(path, format.maxBytes ?? MAX_EDITED_FILE_BYTES) ?? "", path, format);
}

/** Like `readConfig`, for a caller that also needs the very text. */
export function parseConfig<T>(text: string, path: string, format: RecordFormat<T>): T | undefined {
  const { value, error } = parseLooseJson(text);
  if (error) throw corruptRecord(format, path, error);
  return value === undefined ? undefined : checkRecord(value, format, path);
}

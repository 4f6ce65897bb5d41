import type { ZodError, ZodType } from "zod";
import { errorMessage, Refusal } from "../refusal.ts";
import { isObject } from "../text/strings.ts";
import { parseJson } from "./jsonl.ts";
import type { System, WriteOptions } from "./system.ts";

export interface RecordFormat<T> {
  /** Use `z.looseObject`, so that fields from a later release survive a rewrite. */
  schema: ZodType<T>;
  /** The newest major `schemaVersion` that this release reads. Default 1. */
  version?: number;
  /** The refusal's name for a damaged file. Default `corrupt-record`. */
  corrupt?: string;
  /** In place of the reader's usual limit. */
  maxBytes?: number;
}

export function corruptRecord(format: { corrupt?: string }, path: string, cause: string): Refusal {
  return new Refusal(
    format.corrupt ?? "corrupt-record",
    `${path} cannot be read: ${cause}`,
    "Fix the file, restore it from a backup or move it away. keryx has not changed it.",
    path,
  );
}

/** Refuses a record whose major `schemaVersion` is past `newest`. */
export function checkVersion(value: unknown, newest: number, path: string): void {
  const version = isObject(value) ? value.schemaVersion : undefined;
  if (parseInt(String(version)) > newest) {
    throw new Refusal(
      "unsupported-schema-version",
      `${path} has schemaVersion ${version}, which is newer than this keryx reads`,
      "Upgrade keryx.",
      path,
    );
  }
}

/** The first few things that a schema found wrong, on one line. */
export function describeIssues({ issues }: ZodError): string {
  return issues.slice(0, 3).map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message
  )
    .join("; ");
}

/** Checks a parsed record. A newer version is refused by name, before its shape is judged. */
export function checkRecord<T>(value: unknown, format: RecordFormat<T>, path: string): T {
  checkVersion(value, format.version ?? 1, path);
  const result = format.schema.safeParse(value);
  if (result.success) return result.data;
  throw corruptRecord(format, path, describeIssues(result.error));
}

/** Like `readRecord`, for a caller that also needs the very text. */
export function parseRecord<T>(text: string, path: string, format: RecordFormat<T>): T {
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (error) {
    throw corruptRecord(format, path, errorMessage(error));
  }
  return checkRecord(value, format, path);
}

/** Reads a file that keryx wrote. Undefined only if it is absent: a damaged one is refused. */
export function readRecord<T>(system: System, path: string, format: RecordFormat<T>): T | undefined {
  const text = system.readText(path, format.maxBytes);
  return text === undefined ? undefined : parseRecord(text, path, format);
}

export function recordText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function writeRecord(system: System, path: string, value: unknown, options?: WriteOptions): void {
  system.write(path, recordText(value), options);
}

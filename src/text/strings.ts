import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

const encoder = new TextEncoder();

export function encode(data: string | Uint8Array): Uint8Array<ArrayBuffer> {
  return typeof data === "string" ? encoder.encode(data) : data as Uint8Array<ArrayBuffer>;
}

/** Decodes a file as people save it: UTF-8, or UTF-16 with a byte order mark. The mark is dropped. */
export function decode(bytes: Uint8Array): string {
  // The WHATWG Encoding Standard's "decode".
  return legacyHookDecode(bytes);
}

export async function joinBytes(parts: Uint8Array[]): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await new Blob(parts as BlobPart[]).arrayBuffer());
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b || a === b) return a === b;
  if (a.length !== b.length) return false;
  // Four bytes at a time, and no callback: a sync compares every file that a client has.
  const [left, right] = [a, b].map(({ buffer, byteOffset }) => new DataView(buffer, byteOffset));
  let at = 0;
  for (; at + 4 <= a.length; at += 4) if (left!.getInt32(at) !== right!.getInt32(at)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Splits on LF, CRLF or CR. */
export function splitLines(text: string): string[] {
  return text.split(/\r\n|\n|\r/);
}

/** A table of names, written with spaces between them. */
export function wordSet(words: string): Set<string> {
  return new Set(words.split(" "));
}

/** At most `max` UTF-16 units, never ending in half a character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const last = text.charCodeAt(max - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? max - 1 : max);
}

/** At most `max` units, with an ellipsis where it was cut. */
export function shorten(text: string, max: number): string {
  return text.length <= max ? text : `${clip(text, max - 1)}…`;
}

/** Each run of white space as one space, and none at the ends. Lesson and finding ids depend on it. */
export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** One line of at most `max` units, with an ellipsis where it was cut. */
export function oneLine(text: string, max: number): string {
  const line = collapse(text);
  return line.length <= max ? line : `${clip(line, max - 1).trimEnd()}…`;
}

/** "1 lesson", "2 lessons". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  return `${n} ${n === 1 ? singular : plural}`;
}

/** Order by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Quotes one word for a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A pattern that matches exactly this text, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** One UTF-16 unit as the `\uXXXX` that JSON and YAML read. */
export function escapeUnit(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The fields of parsed JSON, or none if it is not an object. */
export function asObject(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

/** What parsed data holds below these keys, if each step is an object. */
export function valueAt(data: unknown, keys: readonly string[]): unknown {
  return keys.reduce((at, key) => asObject(at)[key], data);
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Keeps the beginning and the end, where a command says what it did and how it ended. */
export function cutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const head = clip(text, max >> 1);
  const tail = text.slice(-(max >> 1)).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}

export function sortedByKey<T>(entries: Iterable<readonly [string, T]>): Record<string, T> {
  return Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
}

/** JSON with sorted keys, so that equal values have equal digests. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(
    value ?? null,
    (_, part) => isObject(part) ? sortedByKey(Object.entries(part)) : part,
  );
}

import { errorMessage } from "../refusal.ts";
import { isJsonTooDeep, TOO_DEEP } from "../text/limits.ts";
import { asObject, encode } from "../text/strings.ts";
import { readTail } from "./open_file.ts";
import { orAbsent, writeAll } from "./runtime.ts";
import type { System, WriteOptions } from "./system.ts";

/** Whether an open log is empty or ends in a whole line. */
export function endsInNewline(file: Deno.FsFile): boolean {
  return readTail(file, 1).every((byte) => byte === 10);
}

export function formatJsonLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}

/** Appends to an open log in one write. A torn last line is closed first, so it spoils no other. */
export function writeJsonLines(file: Deno.FsFile, values: readonly unknown[]): void {
  writeAll(file, encode((endsInNewline(file) ? "" : "\n") + formatJsonLines(values)));
}

/** Opens the log, appends the values and flushes them. */
export function appendJsonLines(
  system: System,
  path: string,
  values: readonly unknown[],
  options: WriteOptions = {},
): void {
  const file = system.open(path, { ...options, read: true, append: true, create: true });
  try {
    writeJsonLines(file, values);
    file.syncSync();
  } finally {
    file.close();
  }
}

/** Cuts a byte stream into lines in bounded memory. A line longer than `maxChars` comes as undefined. */
export class LineSplitter {
  private readonly decoder = new TextDecoder();
  private rest: string | undefined = "";

  constructor(private readonly maxChars: number) {}

  /** Whether the line that has not ended yet is already too long. */
  get isOver(): boolean {
    return this.rest === undefined;
  }

  *push(bytes: Uint8Array): Generator<string | undefined> {
    const pieces = this.decoder.decode(bytes, { stream: true }).split("\n");
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces[at]!;
      const { rest } = this;
      const line = rest === undefined || rest.length + piece.length > this.maxChars
        ? undefined
        : rest + piece;
      const whole = at < pieces.length - 1;
      this.rest = whole ? "" : line;
      if (whole) yield line;
    }
  }

  /** The last line, if it had no line end. */
  *end(): Generator<string | undefined> {
    if (this.rest !== "") yield this.rest;
  }
}

/** A stream's lines, as `LineSplitter` gives them. */
export async function* readLines(
  stream: ReadableStream<Uint8Array>,
  maxChars: number,
): AsyncGenerator<string | undefined> {
  const splitter = new LineSplitter(maxChars);
  for await (const bytes of stream) yield* splitter.push(bytes);
  yield* splitter.end();
}

/** A file's lines, as `LineSplitter` gives them; nothing if it is absent. */
export function* streamLines(
  system: System,
  path: string,
  maxChars = 32 << 20,
): Generator<string | undefined> {
  const file = orAbsent(() => system.open(path, { read: true }));
  if (!file) return;
  try {
    const buffer = new Uint8Array(1 << 20);
    const splitter = new LineSplitter(maxChars);
    for (let size; (size = file.readSync(buffer)) !== null;) yield* splitter.push(buffer.subarray(0, size));
    yield* splitter.end();
  } finally {
    file.close();
  }
}

/** `JSON.parse`, within the limit of depth. Its error quotes nothing: a shipped link may lead to a `.env`. */
export function parseJson(text: string): unknown {
  if (isJsonTooDeep(text)) throw new RangeError(TOO_DEEP);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw /is not valid JSON$/.test(errorMessage(error)) ? new SyntaxError("it is not valid JSON") : error;
  }
}

/** Undefined, which no JSON text means, if the text is absent, not JSON or nested too deeply. */
export function tryParseJson(text: string | undefined): unknown {
  try {
    return text ? parseJson(text) : undefined;
  } catch {
    return undefined;
  }
}

/** For a look at a file that may be absent or damaged: it then has no fields. */
export function parseFields(text: string | undefined): Record<string, unknown> {
  return asObject(tryParseJson(text));
}

/** Reads a log. Lines that are torn, or for which `accept` returns undefined, are skipped and counted. */
export function readJsonLines<T>(
  system: System,
  path: string,
  accept: (value: unknown) => T | undefined,
): { values: T[]; skipped: number } {
  const values: T[] = [];
  let skipped = 0;
  for (const line of streamLines(system, path)) {
    if (line?.trim() === "") continue;
    const parsed = tryParseJson(line);
    const value = parsed === undefined ? undefined : accept(parsed);
    if (value === undefined) skipped++;
    else values.push(value);
  }
  return { values, skipped };
}

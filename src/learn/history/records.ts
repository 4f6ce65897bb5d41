// The records of a transcript file, whether it is one JSON document, JSON lines or packed JSON lines.
import { LineSplitter, streamLines, tryParseJson } from "../../store/jsonl.ts";
import type { System } from "../../store/system.ts";
import { decode } from "../../text/strings.ts";
import { unpackZstd } from "./zstd.ts";

const MAX_RECORD_CHARS = 32 << 20;
const HEAD_BYTES = 64 << 10;

const isPacked = (path: string) => /\.zst$/i.test(path);

function* packedLines(system: System, path: string): Generator<string | undefined> {
  using file = system.open(path, { read: true });
  const splitter = new LineSplitter(MAX_RECORD_CHARS);
  for (const piece of unpackZstd(file, path)) yield* splitter.push(piece);
  yield* splitter.end();
}

/** At any depth, so that one deep call does not cost a whole session: the importer drops that call. */
function parseSession(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A line that is torn, too long or too deeply nested comes as undefined. */
export function* readRecords(system: System, path: string): Generator<unknown> {
  if (/\.json$/i.test(path)) {
    const document = parseSession(system.readText(path, MAX_RECORD_CHARS) ?? "");
    if (document !== undefined) return yield document;
  }
  for (
    const line of isPacked(path) ? packedLines(system, path) : streamLines(system, path, MAX_RECORD_CHARS)
  ) {
    if (line?.trim() !== "") yield line && tryParseJson(line);
  }
}

/** The first `cwd` in the beginning of a transcript, found without reading the rest. */
export function peekFolder(system: System, path: string): string | undefined {
  using file = system.open(path, { read: true });
  const buffer = new Uint8Array(HEAD_BYTES);
  const [head = buffer] = isPacked(path)
    ? unpackZstd(file, path)
    : [buffer.subarray(0, file.readSync(buffer) ?? 0)];
  return tryParseJson(/"cwd": ?("(?:[^"\\]|\\.){1,4096}")/.exec(decode(head))?.[1] ?? "") as
    | string
    | undefined;
}

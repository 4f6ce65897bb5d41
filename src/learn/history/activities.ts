// Reads a transcript file, whether it is one JSON document, JSON lines or packed JSON lines.
import type { TimedActivity, TranscriptReader } from "../../clients/transcript.ts";
import { LineSplitter, streamLines, tryParseJson } from "../../store/jsonl.ts";
import { readAt } from "../../store/open_file.ts";
import { attempt } from "../../store/peek.ts";
import type { System } from "../../store/system.ts";
import { isStorableTime } from "../../store/days.ts";
import { isTooDeep } from "../../text/limits.ts";
import { decode, isObject } from "../../text/strings.ts";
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

/** A line that is torn, too long or too deeply nested comes as undefined. */
function* readRecords(system: System, path: string): Generator<unknown> {
  if (/\.json$/i.test(path)) {
    const text = system.readText(path, MAX_RECORD_CHARS) ?? "";
    // At any depth, so that one deep call does not cost a whole session: `readActivities` drops that call.
    const document = attempt(() => JSON.parse(text));
    if (document !== undefined) return yield document;
  }
  const lines = isPacked(path) ? packedLines(system, path) : streamLines(system, path, MAX_RECORD_CHARS);
  for (const line of lines) if (line?.trim() !== "") yield line && tryParseJson(line);
}

/** False for a record that cannot be read, which then costs no other. */
function tryRead(reader: TranscriptReader, record: unknown): TimedActivity[] | undefined | false {
  try {
    return isObject(record) && reader.read(record);
  } catch {
    return false;
  }
}

/** Calls `skip` for each record that cannot be read in full, or is of a kind that holds no activity. */
export function* readActivities(
  system: System,
  reader: TranscriptReader,
  path: string,
  skip?: (kind: "unreadableLines" | "unknownRecords") => void,
): Generator<TimedActivity> {
  for (const record of readRecords(system, path)) {
    const found = tryRead(reader, record);
    const shallow = (found || []).filter(({ input, at }) => !isTooDeep(input) && !isTooDeep(at));
    if (found === undefined) skip?.("unknownRecords");
    else if (found === false || shallow.length < found.length) skip?.("unreadableLines");
    yield* shallow;
  }
}

/** Undefined if the transcript gives no time, or one that cannot be stored. */
export function statedTime({ at }: TimedActivity): Date | undefined {
  const time = new Date(String(at));
  return isStorableTime(time.getTime()) ? time : undefined;
}

/** The first `cwd` in the beginning of a transcript, found without reading the rest. */
export function peekFolder(system: System, path: string): string | undefined {
  using file = system.open(path, { read: true });
  const [head = new Uint8Array()] = isPacked(path) ? unpackZstd(file, path) : [readAt(file, 0, HEAD_BYTES)];
  const quoted = /"cwd": ?("(?:[^"\\]|\\.){1,4096}")/.exec(decode(head))?.[1];
  return tryParseJson(quoted) as string | undefined;
}

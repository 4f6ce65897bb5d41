// Replaces lines of an observation file. Every line keeps its number, since evidence refers to events by it.
import type { Host } from "../../store/host.ts";
import { utcDay } from "../../store/days.ts";
import { appendJsonLines, tryParseJson } from "../../store/jsonl.ts";
import { decode } from "../../text/strings.ts";
import type { ObservationFile } from "./files.ts";

/** A hook opens the day's file, waits up to 2 seconds for its payload and 1 for the lock, and then appends. */
const HOOK_PATIENCE_MS = 3500;

function readRest(file: Deno.FsFile): Uint8Array {
  const start = file.seekSync(0, Deno.SeekMode.Current);
  const bytes = new Uint8Array(file.seekSync(0, Deno.SeekMode.End) - start);
  file.seekSync(start, Deno.SeekMode.Start);
  for (let at = 0, size; at < bytes.length && (size = file.readSync(bytes.subarray(at)));) at += size;
  return bytes;
}

/** `replace` gets each line with its number. Needs write access to the observations. */
export async function rewriteObservations(
  { system, now }: Host,
  { path, day, imported }: ObservationFile,
  replace: (line: string, number: number) => string,
): Promise<void> {
  const old = system.open(path, { read: true });
  try {
    const before = decode(readRest(old));
    const after = before.split("\n").map((line, at) => line && replace(line, at + 1)).join("\n");
    if (after === before) return;
    system.write(path, after);
    if (imported || day < utcDay(now())) return;
    // A hook that had the old file open writes its event there, so that is carried over.
    await new Promise((resolve) => setTimeout(resolve, HOOK_PATIENCE_MS));
    const late = decode(readRest(old)).split("\n").flatMap((line) => tryParseJson(line) ?? []);
    if (late.length > 0) appendJsonLines(system, path, late);
  } finally {
    old.close();
  }
}

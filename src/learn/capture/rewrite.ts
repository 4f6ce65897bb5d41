// Replaces lines of an observation file. Every line keeps its number, since evidence refers to events by it.
import type { Host } from "../../store/host.ts";
import { utcDay } from "../../store/days.ts";
import { appendJsonLines, tryParseJson } from "../../store/jsonl.ts";
import { fileSize, readAt } from "../../store/open_file.ts";
import { pause } from "../../store/timers.ts";
import { decode } from "../../text/strings.ts";
import type { ObservationFile } from "./files.ts";

/** A hook opens the day's file, waits up to 2 seconds for its payload and 1 for the lock, and then appends. */
const HOOK_PATIENCE_MS = 3500;

/** `replace` gets each line with its number. Needs write access to the observations. */
export async function rewriteObservations(
  { system, now }: Host,
  { path, day, imported }: ObservationFile,
  replace: (line: string, number: number) => string,
): Promise<void> {
  using old = system.open(path, { read: true });
  const bytes = readAt(old, 0, fileSize(old));
  const before = decode(bytes);
  const after = before.split("\n").map((line, at) => line && replace(line, at + 1)).join("\n");
  if (after === before) return;
  system.write(path, after);
  if (imported || day < utcDay(now())) return;
  // A hook that had the old file open writes its event there, so that is carried over.
  await pause(HOOK_PATIENCE_MS);
  const added = decode(readAt(old, bytes.length, fileSize(old) - bytes.length));
  const late = added.split("\n").flatMap((line) => tryParseJson(line) ?? []);
  if (late.length > 0) appendJsonLines(system, path, late);
}

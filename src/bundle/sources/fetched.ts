// For a command's body: the files that the fetch step left in the cache.
import { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { displayPath } from "../../store/roots.ts";
import { snapshotPath } from "./cache.ts";
import { MAX_SOURCE_BYTES } from "./limits.ts";
import { type FetchResult, type FetchResults, problemRefusal } from "./request.ts";
import { readSnapshot, type SourceFiles } from "./snapshot.ts";
import { describeSource, type Pin, pinId, type Source } from "./source.ts";

export interface FetchedSource extends SourceFiles {
  source: Source;
  pin: Pin;
  warnings: string[];
}

/** Verified against the pin. Undefined if the cache lacks it, or holds it damaged. */
export async function readCached(
  { system, roots }: Store,
  source: Source,
  pin: Pin,
): Promise<SourceFiles | undefined> {
  const snapshot = system.readBytes(snapshotPath(roots, source, pinId(pin)), 2 * MAX_SOURCE_BYTES);
  return snapshot && await readSnapshot(snapshot, pinId(pin), source.location);
}

export function fetchResult({ fetched }: { fetched: FetchResults }, name: string): FetchResult {
  const result = fetched.get(name);
  if (result) return result;
  throw new Refusal("lock-changed", "The lock changed during the fetch", "Run the command again.");
}

/** A failed fetch is refused only here, so that it stops no command that turns out not to need the source. */
export async function readFetched(
  context: Store & { fetched: FetchResults },
  name: string,
): Promise<FetchedSource> {
  const { source, pin = {}, warnings = [], problem } = fetchResult(context, name);
  if (problem) throw problemRefusal(problem);
  const content = await readCached(context, source, pin);
  if (content) return { source, pin, warnings, ...content };
  const path = displayPath(context.roots, snapshotPath(context.roots, source, pinId(pin)));
  throw new Refusal(
    "cache-damaged",
    `The cached copy of ${describeSource(source)} does not match its pin`,
    `Delete ${path}, then fetch or copy it again.`,
    path,
  );
}

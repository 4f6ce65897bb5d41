// For the launcher, which looks at files to work out a grant before there is a `System`. These follow links and
// never throw: a path that cannot be read fails only the command that goes on to use it.
import { MAX_WHOLE_FILE_BYTES } from "../text/limits.ts";
import { decode } from "../text/strings.ts";
import { CheckedPath, type Entry } from "./entry.ts";
import { readAt } from "./open_file.ts";
import { staysLocked } from "./runtime.ts";

export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

export function peekStat(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.statSync(path));
}

/** Only of a regular file, since a pipe would hang. */
export function peekBytes(path: string, maxBytes = MAX_WHOLE_FILE_BYTES): Uint8Array | undefined {
  const info = peekStat(path);
  return info?.isFile && info.size <= maxBytes ? attempt(() => Deno.readFileSync(path)) : undefined;
}

export function peekText(path: string, maxBytes?: number): string | undefined {
  const bytes = peekBytes(path, maxBytes);
  return bytes && attempt(() => decode(bytes));
}

function peekOpen(path: string): Deno.FsFile | undefined {
  return peekStat(path)?.isFile ? attempt(() => Deno.openSync(path)) : undefined;
}

/** The text of a regular file's first bytes. */
export function peekHead(path: string, length: number): string | undefined {
  const file = peekOpen(path);
  const bytes = file && attempt(() => readAt(file, 0, length));
  file?.close();
  return bytes && decode(bytes);
}

export function peekList(dir: string): Entry[] | undefined {
  return peekStat(dir)?.isDirectory ? attempt(() => new CheckedPath(dir).list()) : undefined;
}

/** Whether another process holds the lock for all of `ms`. */
export async function peekLocked(path: string, ms: number): Promise<boolean> {
  const file = peekOpen(path);
  return file ? await staysLocked(file, ms).catch(() => false) : false;
}

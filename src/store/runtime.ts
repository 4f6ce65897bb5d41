// What differs between the two runtimes that keryx runs on: Deno 2 and Deno 1.41.

/** Only these mean "nothing is there". Unreadable is not absent. */
export function isAbsent(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound ||
    (error instanceof Error && (error.name === "NotADirectory" || /os error 20\b/.test(error.message)));
}

/** Runs a file call and turns "nothing is there" into undefined. */
export function orAbsent<T>(call: () => T): T | undefined {
  // Taking a stack trace costs more than the call that failed.
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  errors.stackTraceLimit = 0;
  try {
    return call();
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  } finally {
    errors.stackTraceLimit = limit;
  }
}

/**
 * Resolves to false after `ms`, for a race with work that is under way. It keeps no process alive. On Deno 2 the
 * first `setTimeout` loads Node's timers, which takes as long as a hook's own work.
 */
export function timeout(ms: number): Promise<false> {
  return new Promise((resolve) => AbortSignal.timeout(ms).addEventListener("abort", () => resolve(false)));
}

const LOCK_POLL_MS = 50;

/**
 * Takes a `flock`, or gives up after about `ms`, since Deno 1.41 has no `tryLock`. A lock that arrives late goes
 * when the file is closed. It counts short waits, so that a stalled process does not take a free lock for a held one.
 */
export async function lockWithin(file: Deno.FsFile, ms: number, { shared = false } = {}): Promise<boolean> {
  const locked = file.lock(!shared).then(() => true);
  for (let waited = 0; waited < ms; waited += LOCK_POLL_MS) {
    if (await Promise.race([locked, timeout(LOCK_POLL_MS)])) return true;
  }
  return false;
}

/** Whether another process holds the file's exclusive lock for all of `ms`. Closes the file. */
export function staysLocked(file: Deno.FsFile, ms: number): Promise<boolean> {
  return lockWithin(file, ms, { shared: true }).then((taken) => !taken).finally(() => file.close());
}

/** Gives up every permission of the calling thread. Files that are already open stay usable. */
export function revokeAll({ except }: { except?: "read" } = {}): void {
  for (const name of ["read", "write", "net", "run", "env", "sys"] as const) {
    if (name !== except) Deno.permissions.revokeSync({ name });
  }
}

/** One write call may take only part of the bytes. */
export function writeAll(target: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length;) at += target.writeSync(bytes.subarray(at));
}

/** The argument list that starts this same keryx: the binary, or Deno and the entry bundle. */
export function selfCommand(): string[] {
  if (!/(^|[\\/])deno(\.exe)?$/.test(Deno.execPath())) return [Deno.execPath()];
  const entry = decodeURIComponent(new URL(Deno.mainModule).pathname);
  return [Deno.execPath(), "run", "-A", "--no-config", "--unstable-worker-options", entry];
}

/** Deno 1.41 reports no change time. */
export function changeTime(info: Deno.FileInfo): Date | null {
  return info.ctime ?? info.mtime;
}

/** Deno 1.41 queues 16 file events and silently drops the rest, so a burst of this size may have lost some. */
export const WATCH_BURST_EVENTS = 12;

/** Deno 2 will not start a granted program with the dynamic loader's variables set. */
export function isLoaderVariable(name: string): boolean {
  return /^(LD|DYLD)_/i.test(name);
}

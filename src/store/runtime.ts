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

/** Keeps no process alive. On Deno 2 the first `setTimeout` loads Node's timers, which takes as long as a hook. */
function tick(ms: number): Promise<undefined> {
  return new Promise((resolve) =>
    AbortSignal.timeout(ms).addEventListener("abort", () => resolve(undefined))
  );
}

const TICK_MS = 50;

/**
 * The promise's value, or undefined once this process has waited about `ms` for it. It counts short waits: after
 * a pause or a stall, one long timer would fire ahead of work that is ready.
 */
export async function waitUpTo<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const settled = promise.then((value) => ({ value }));
  for (let waited = 0; waited < ms; waited += TICK_MS) {
    const result = await Promise.race([settled, tick(TICK_MS)]);
    if (result) return result.value;
  }
}

/**
 * Takes a `flock`, or gives up after about `ms`, since Deno 1.41 has no `tryLock`. A lock that arrives late goes
 * when the file is closed.
 */
export async function lockWithin(file: Deno.FsFile, ms: number, { shared = false } = {}): Promise<boolean> {
  return await waitUpTo(ms, file.lock(!shared).then(() => true)) ?? false;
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

/** Deno 1.41 queues this many file events, and silently drops the rest. */
export const WATCH_QUEUE_EVENTS = 16;

/** Deno 2 will not start a granted program with the dynamic loader's variables set. */
export function isLoaderVariable(name: string): boolean {
  return /^(LD|DYLD)_/i.test(name);
}

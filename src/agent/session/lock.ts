import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { orAbsent } from "../../store/runtime.ts";
import { PRIVATE } from "../../store/system.ts";
import { sessionFile } from "../../store/layout.ts";

const WAIT_STEP_MS = 50;
const WAIT_STEPS = 10;

/**
 * Deno 1.41 cannot try a lock, so this waits briefly. It counts short steps instead of setting one timer,
 * so that a stalled process does not take a free lock for a held one. On failure it closes the file.
 */
async function lockSoon(file: Deno.FsFile, exclusive: boolean): Promise<boolean> {
  const locked = file.lock(exclusive).then(() => true);
  for (let step = 0; step < WAIT_STEPS; step++) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const waited = new Promise<false>((resolve) => timer = setTimeout(resolve, WAIT_STEP_MS, false));
    if (await Promise.race([locked, waited]).finally(() => clearTimeout(timer))) return true;
  }
  const close = () => file.close();
  locked.then(close, close);
  return false;
}

/** Holds the session until the returned file is closed, or the process dies. */
export async function holdSession({ system, roots }: Host, id: string): Promise<Deno.FsFile> {
  const file = system.open(sessionFile(roots, id, "lock"), { ...PRIVATE, write: true, create: true });
  if (await lockSoon(file, true)) return file;
  throw new Refusal("session-in-use", `Session ${id} is open in another keryx`, "Quit that one first.");
}

/** Whether a process has the session open now. Needs only read access. */
export async function isSessionOpen({ system, roots }: Host, id: string): Promise<boolean> {
  const file = orAbsent(() => system.open(sessionFile(roots, id, "lock"), { read: true }));
  if (!file) return false;
  if (!await lockSoon(file, false)) return true;
  file.close();
  return false;
}

import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { orAbsent, staysLocked } from "../../store/runtime.ts";
import { sessionFile } from "../../store/layout.ts";

const WAIT_MS = 500;

/** Holds the session until the returned file is closed, or the process dies. */
export async function holdSession({ system, roots }: Host, id: string): Promise<Deno.FsFile> {
  const file = await system.tryLock(sessionFile(roots, id, "lock"), WAIT_MS);
  if (file) return file;
  throw new Refusal("session-in-use", `Session ${id} is open in another keryx`, "Quit that one first.");
}

/** Whether a process has the session open now. Needs only read access. */
export async function isSessionOpen({ system, roots }: Host, id: string): Promise<boolean> {
  const file = orAbsent(() => system.open(sessionFile(roots, id, "lock"), { read: true }));
  return file !== undefined && await staysLocked(file, WAIT_MS);
}

// Gives a project its folder in the user's store, once: at `init`, or at the first command after a clone, a move
// or an upgrade from release 1.0.0. Nobody is asked, so it records only what is the user's already.
import { join } from "pathe";
import { registerDigestKey } from "../../learn/capture/key.ts";
import { unlessRefused } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { projectsDir, projectTrustDir, TRUST_RECORD } from "../../store/layout.ts";
import { attempt } from "../../store/peek.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { sharedStore } from "../../store/roots.ts";
import { PRIVATE, type System } from "../../store/system.ts";
import { trustRecordSchema } from "../../store/trust_schemas.ts";
import { checkoutNames } from "../../store/trust_state.ts";

const readTrustRecord = (system: System, dir: string) =>
  readRecord(system, join(dir, TRUST_RECORD), { schema: trustRecordSchema });

/** Another project may have come to either path meanwhile, and keeps what it has. */
function followMove(system: System, from: string, to: string, folder: string): void {
  const former = readTrustRecord(system, from);
  if (!former?.folders.includes(folder)) return;
  if (system.exists(to)) system.rename(to, `${to}-${crypto.randomUUID()}`);
  const others = former.folders.filter((other) => other !== folder);
  if (others.length === 0) return system.rename(from, to);
  for (const { kind, path, file } of system.walk(from)) {
    if (kind === "file" && path !== TRUST_RECORD) system.write(join(to, path), file.read(), PRIVATE);
  }
  writeRecord(system, join(to, TRUST_RECORD), { ...former, folders: [folder] }, PRIVATE);
  writeRecord(system, join(from, TRUST_RECORD), { ...former, folders: others }, PRIVATE);
}

function isEmptyStore({ system, roots: { meta, data } }: Host): boolean {
  return attempt(() => !system.kind(data) && system.list(meta).length === 0) === true;
}

/** Needs to read the project's store, and to write `projectsDir`. The record is written last, so a kill loses nothing. */
export function registerProject(host: Host): Promise<void> {
  const { system, roots } = host;
  const { dir: former, folder } = roots.trust!;
  const dir = projectTrustDir(roots);
  return system.withLock(join(projectsDir(roots), "lock"), async () => {
    if (former !== dir) followMove(system, former, dir, folder!);
    // Another command may have done it meanwhile.
    const { folders = [], registered = [], ...rest } = readTrustRecord(system, dir) ?? {};
    const names = checkoutNames(roots);
    const unregistered = { data: !registered.includes(names.data), meta: !registered.includes(names.meta) };
    const trust = { ...roots.trust!, dir, unregistered };
    const registering = { ...host, roots: { ...roots, trust } };
    if ((unregistered.data || unregistered.meta) && !isEmptyStore(host)) {
      // It loads the reader of every kind of record.
      await (await import("./inherit.ts")).inherit(registering);
    }
    if (unregistered.data) unlessRefused(() => registerDigestKey(registering));
    writeRecord(system, join(dir, TRUST_RECORD), {
      schemaVersion: 1,
      ...rest,
      path: sharedStore(roots),
      folders: [...new Set([...folders, ...folder ? [folder] : []])].slice(-8),
      registered: [...new Set([...registered, ...Object.values(names)])],
    }, PRIVATE);
  }, PRIVATE);
}

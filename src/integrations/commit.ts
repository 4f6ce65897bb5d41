import { dirname, join } from "pathe";
import type { Host } from "../store/host.ts";
import { recordText } from "../store/records.ts";
import { displayPath } from "../store/roots.ts";
import { compareText, encode } from "../text/strings.ts";
import { excludePath, privateNames, updateExcludes } from "./exclude.ts";
import { sameBytes } from "./files/changes.ts";
import type { Ledger } from "./ledger.ts";
import { ledgerDir, ledgerPath, manifestPath, ownsMeta, sharedCopiesPath } from "./paths.ts";
import { type Kept, type Sources, Work } from "./work.ts";

export interface FileChange {
  path: string;
  action: "create" | "update" | "remove";
}

export interface Outcome {
  dryRun: boolean;
  changes: FileChange[];
  kept: Kept[];
  notes: string[];
}

/** Moves the shared copies out of this machine's ledger, into the file that the team commits. */
function saveSharedCopies({ host: { roots }, ledger, stored, files }: Work): void {
  if (!ownsMeta(roots)) return;
  const before = stored.shared?.copies ?? {};
  const folders = new Set(ledger.installs.filter(({ scope }) => scope === "shared").map(({ path }) => path));
  const shared = Object.entries(ledger.copies)
    .filter(([name, { personal, unit }]) => !personal && (name in before || folders.has(dirname(unit))))
    .sort(([a], [b]) => compareText(a, b));
  for (const [name] of shared) delete ledger.copies[name];
  if (
    shared.length === Object.keys(before).length &&
    shared.every(([name, copy]) => before[name]?.sha256 === copy.sha256)
  ) return;
  const record = { schemaVersion: 1, ...stored.shared, copies: Object.fromEntries(shared) };
  files.setBytes(sharedCopiesPath(roots), shared.length > 0 ? encode(recordText(record)) : undefined);
}

function ledgerBytes(ledger: Ledger): Uint8Array | undefined {
  const isEmpty = ledger.installs.length + Object.keys({ ...ledger.copies, ...ledger.blanks }).length === 0;
  return isEmpty ? undefined : encode(recordText(ledger));
}

/** The old ledger with all that the new one adds. Undefined if it adds nothing. */
function widened(old: Ledger, next: Ledger): Ledger | undefined {
  const added = next.installs.filter(({ runtime, surface, path }) =>
    !old.installs.some((it) => it.runtime === runtime && it.surface === surface && it.path === path)
  );
  if (added.length === 0 && Object.keys(next.copies).every((name) => name in old.copies)) return undefined;
  return {
    ...next,
    installs: [...old.installs, ...added],
    copies: { ...next.copies, ...old.copies },
    blanks: { ...old.blanks, ...next.blanks },
  };
}

/**
 * A file is excluded and in the ledger before it exists, and leaves the ledger only once it has gone. So
 * wherever the command is killed, the next one still knows what is keryx's.
 */
async function write(work: Work, interim: Ledger | undefined): Promise<void> {
  const path = ledgerPath(work.host.roots);
  const before = work.files.bytes(path);
  const between = interim ? encode(recordText(interim)) : before;
  const after = ledgerBytes(work.ledger);
  const ledger = (before?: Uint8Array, after?: Uint8Array) =>
    sameBytes(before, after) ? [] : [{ path, before, after }];
  const exclude = work.files.list().filter((change) => change.path === excludePath(work));
  const files = work.files.list().filter((change) => !exclude.includes(change));
  await work.files.commit([
    ...exclude,
    ...ledger(before, between),
    ...files,
    ...after ? ledger(between, after) : [],
  ]);
  // A commit removes files before it replaces any.
  if (!after) await work.files.commit(ledger(between, after));
}

/** Makes a plan, brings git's exclude list and the ledger in line with it, and writes all of it or nothing. */
export async function carryOut<T>(
  host: Host,
  sources: Sources,
  dryRun: boolean,
  plan: (work: Work) => T,
): Promise<T & Outcome> {
  const { system, roots } = host;
  const run = async (): Promise<T & Outcome> => {
    const isFirst = ![ledgerPath, manifestPath, sharedCopiesPath].some((path) => system.exists(path(roots)));
    const work = new Work(host, sources, isFirst ? {} : (await import("./stored.ts")).readStored(host));
    const former = work.fork().ledger;
    const result = plan(work);
    updateExcludes(work, [...privateNames(former), ...work.released]);
    const interim = widened(former, work.ledger);
    saveSharedCopies(work);
    if (!dryRun) await write(work, interim);

    const changes = work.files.list().map(({ path, before, after }): FileChange => (
      { path: displayPath(roots, path), action: !before ? "create" : after ? "update" : "remove" }
    ));
    return { dryRun, ...result, changes, kept: [...work.kept.values()], notes: [...work.notes] };
  };
  if (dryRun) return run();

  const lock = join(ledgerDir(roots), "lock");
  return await system.withLock(lock, async () => {
    try {
      return await run();
    } finally {
      // With nothing installed, keryx leaves no file. A command that was waiting still checks each file it writes.
      if (system.list(ledgerDir(roots)).every(({ name }) => name === "lock")) system.remove(lock);
    }
  });
}

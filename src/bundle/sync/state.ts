import { sha256Bulk } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import type { Change } from "../../store/journal.ts";
import { type ChangeOptions, changeStore } from "../install/change_store.ts";
import { type Ledger, readLedger } from "../install/ledger.ts";
import { type PinnedFile, readPinnedFiles, withPinnedFiles } from "../install/pinned.ts";
import { type Lock, type LockedSources, readLock } from "../lock/lock.ts";

export interface SyncOptions extends ChangeOptions {
  /** Paths in the store of conflicts to overwrite, and of added files to delete. */
  force: readonly string[];
  allowHooks?: boolean;
  allowDowngrade?: boolean;
  skipRefused?: boolean;
  /** Reads a lock with merge markers as the sources of both sides. */
  merge?: boolean;
}

/** The lock and the store, as a command finds them. */
export interface State {
  lock: Lock;
  files: PinnedFile[];
  /** With the lock's files. */
  ledger: Ledger;
  /** Changes the files, the ledger and the lock together. Does nothing in a dry run. */
  commit(what: string, changes: Change[], entries: Ledger["entries"], sources: LockedSources): Promise<void>;
}

/** Runs `action` while no other command can change the store. */
export function withState<T>(
  host: Host,
  options: SyncOptions,
  action: (state: State) => Promise<T>,
): Promise<T> {
  return changeStore(host, "project", options, async (commit) => {
    const lock = await readLock(host, options);
    const files = await readPinnedFiles(host, lock.sources);
    const ledger = await withPinnedFiles(host, await readLedger(host, "project"), files);
    return action({
      lock,
      files,
      ledger,
      async commit(what, changes, entries, sources) {
        const recorded = ledger.replacedBy(entries);
        const isSame = recorded.before === null
          ? entries.size === 0
          : recorded.before === await sha256Bulk(recorded.bytes!);
        await commit(what, [...changes, ...isSame ? [] : [recorded], ...lock.replacedBy(sources)]);
      },
    });
  });
}

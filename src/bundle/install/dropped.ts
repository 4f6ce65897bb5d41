// What becomes of the files that an earlier version of a bundle wrote and the new one lacks. Only reads.
import type { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import type { Scope } from "../../store/roots.ts";
import { fold, unitKey, unitKeys } from "../format/paths.ts";
import type { IncomingBundle, InstallOptions } from "./admit.ts";
import { type FileState, readFileStates } from "./installed.ts";
import type { Ledger, LedgerEntry } from "./ledger.ts";

export interface Dropped {
  entry: LedgerEntry;
  /** As spelled on disk. */
  path: string;
  /** Of the file on disk, where it was read. */
  sha256?: string;
  /**
   * `remove` deletes the file and its record, and `forget` the record of a file that is gone. `leftover`
   * and `user-modified` keep both. `conflict` is an edited file that the new version needs out of its way.
   */
  action: "remove" | "forget" | "leftover" | "user-modified" | "conflict";
  /** The new version has a folder at its path, or a file at one of its folders. */
  isInTheWay: boolean;
  /** Why it could not be read. */
  refusal?: Refusal;
}

function chooseAction(file: FileState, isInTheWay: boolean, isForced: boolean): Dropped["action"] {
  if (file.state === "missing") return "forget";
  // Something else stands at its path. If that blocks the new version, the plan refuses it there.
  if (file.state === "refused") return isInTheWay ? "forget" : "leftover";
  // An edited lesson holds a person's decision.
  if (file.state === "intact" || (isForced && file.entry.kind !== "learned-pattern")) return "remove";
  return isInTheWay ? "conflict" : "user-modified";
}

/** `forced` holds paths in composed Unicode form. */
export async function planDropped(
  store: Store,
  scope: Scope,
  ledger: Ledger,
  incoming: IncomingBundle,
  { prune, allowHooks }: InstallOptions,
  forced: ReadonlySet<string>,
): Promise<Dropped[]> {
  const files = new Set(incoming.items.map(({ path }) => fold(path)));
  // A skill whose new version was refused keeps the whole of its old one.
  const refused = unitKeys(incoming.refused);
  const own = [...ledger.entries.values()].filter(({ bundleId }) => bundleId === incoming.bundleId);
  const entries = own.filter(({ path }) => !files.has(fold(path)) && !refused.has(unitKey(path)));
  if (entries.length === 0) return [];

  const folders = new Set([...files].flatMap(foldersAbove));
  const isInTheWay = ({ path }: LedgerEntry) =>
    folders.has(fold(path)) || foldersAbove(fold(path)).some((folder) => files.has(folder));
  const isForced = ({ path }: LedgerEntry) => forced.has(path.normalize("NFC"));
  // A skill that is forced over its namesake from another folder must not inherit that one's other files.
  const replaced = unitKeys(own.filter((entry) => isForced(entry) && incoming.isOtherSource?.(entry)));
  const { going = [], staying = [] } = Object.groupBy(entries, (entry) => {
    const isPruned = prune && (allowHooks || entry.kind !== "hook-config");
    return isPruned || isInTheWay(entry) || replaced.has(unitKey(entry.path)) ? "going" : "staying";
  });
  return [
    ...(await readFileStates(store, scope, going)).map((file): Dropped => ({
      path: file.entry.path,
      ...file,
      action: chooseAction(file, isInTheWay(file.entry), isForced(file.entry)),
      isInTheWay: isInTheWay(file.entry),
    })),
    // What another source of this id brought was never part of this one.
    ...staying.filter((entry) => !incoming.isOtherSource?.(entry)).map((entry): Dropped => ({
      entry,
      path: entry.path,
      action: "leftover",
      isInTheWay: false,
    })),
  ];
}

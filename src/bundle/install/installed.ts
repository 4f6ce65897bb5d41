// What a store's ledger says is installed, compared with the disk.
import { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { compareText } from "../../text/strings.ts";
import { entryRefusal } from "../format/manifest.ts";
import type { LedgerEntry } from "./ledger.ts";
import { readLedgerWithLock } from "./pinned.ts";
import { Targets } from "./targets.ts";

export type FileState =
  | { entry: LedgerEntry; state: "intact" | "user-modified" | "missing"; path: string; sha256?: string }
  | { entry: LedgerEntry; state: "refused"; refusal: Refusal };

/** A ledger can come with a cloned repository, so its paths are checked like a manifest's. */
export function readFileStates(
  store: Store,
  scope: Scope,
  entries: readonly LedgerEntry[],
): Promise<FileState[]> {
  const targets = new Targets(store, scope);
  return Promise.all(entries.map(async (entry): Promise<FileState> => {
    const target = entryRefusal(entry) ?? await targets.at(entry.path);
    if (target instanceof Refusal) return { entry, state: "refused", refusal: target };
    const state = !target.file ? "missing" : target.file.sha256 === entry.sha256 ? "intact" : "user-modified";
    return { entry, state, path: target.path, sha256: target.file?.sha256 };
  }));
}

export async function listInstalled(store: Store, scope: Scope) {
  const { entries, untrusted } = await readLedgerWithLock(store, scope);
  const states = await readFileStates(store, scope, [...entries.values(), ...untrusted]);
  return [...Map.groupBy(states, ({ entry }) => entry.bundleId)].map(([bundleId, files]) => {
    const entries = files.map(({ entry }) => entry);
    const paths = (...wanted: FileState["state"][]) =>
      files.filter(({ state }) => wanted.includes(state)).map(({ entry }) => entry.path);
    return {
      bundleId,
      version: entries[0]!.version,
      scope,
      files: files.length,
      kinds: Object.fromEntries(
        [...Map.groupBy(entries, ({ kind }) => kind)].map(([kind, all]) => [kind, all.length]),
      ),
      /** When keryx last wrote one of its files. */
      appliedAt: entries.map(({ appliedAt }) => appliedAt).sort().at(-1)!,
      modified: paths("user-modified", "refused"),
      missing: paths("missing"),
    };
  }).sort((a, b) => compareText(a.bundleId, b.bundleId));
}

export type Installed = Awaited<ReturnType<typeof listInstalled>>[number];

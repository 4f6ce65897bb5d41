// The applied-state ledger: the last bytes that keryx itself wrote at each path of a store.
import * as z from "zod";
import { sha256Bulk } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import type { Change } from "../../store/journal.ts";
import { storePath } from "../../store/journal_place.ts";
import { parseRecord, recordText } from "../../store/records.ts";
import type { Scope } from "../../store/roots.ts";
import { isInherited, readTrusted, rowEntries, type Untrusted } from "../../store/trust.ts";
import { decode, encode, sortedByKey } from "../../text/strings.ts";
import { sha256Schema } from "../format/manifest.ts";
import { fold } from "../format/paths.ts";
import { inData, KINDS } from "../places.ts";

const entrySchema = z.looseObject({
  bundleId: z.string(),
  sha256: sha256Schema,
  kind: z.enum(KINDS),
  appliedAt: z.string(),
  /** As spelled on disk. Version 1 had it only as the key. */
  path: z.string().optional(),
  executable: z.boolean().optional(),
  sourceProject: z.string().optional(),
  /** Of the bundle as last imported. The same in all its entries. */
  version: z.string().optional(),
  adoptedFrom: z.string().optional(),
  /** Set for a file of a pinned source: the commit or digest that it came with. */
  pin: z.string().optional(),
  /** As in the lock. */
  preexisting: z.boolean().optional(),
});

export const ledgerSchema = z.looseObject({
  schemaVersion: z.literal([1, 2]),
  entries: z.record(z.string(), entrySchema),
  /** Absent in what release 1.0.0 wrote. */
  recorded: z.boolean().optional(),
});

const FORMAT = { schema: ledgerSchema, version: 2, corrupt: "corrupt-ledger" };
const LEDGER = "bundles/applied-state.json";

export type LedgerEntry = z.infer<typeof entrySchema> & { path: string };

export interface LedgerChange extends Change {
  /** What the user's store is to hold of a project's ledger. */
  rows?: { before: string[]; after: string[] };
}

export interface Ledger {
  /** By folded path. Only these let keryx replace or remove a file. */
  entries: ReadonlyMap<string, LedgerEntry>;
  /** What this user's keryx did not write here. It is listed and kept. */
  untrusted: LedgerEntry[];
  /** The change that stores other entries instead, and keeps the fields that this release does not know. */
  replacedBy(entries: ReadonlyMap<string, LedgerEntry>): LedgerChange;
}

const toRow = ({ bundleId, sha256, path }: LedgerEntry) => JSON.stringify([bundleId, sha256, path]);

/** A damaged ledger is refused: taken for empty, the next write would erase every bundle's records. */
export async function readLedger(store: Store, scope: Scope): Promise<Ledger> {
  const path = inData(scope, LEDGER);
  const full = storePath(store.roots, scope, path);
  const bytes = store.system.readBytes(full);
  const stored = bytes && parseRecord(decode(bytes), full, FORMAT);
  const before = bytes ? await sha256Bulk(bytes) : null;

  const trusted = stored && scope === "project" && !isInherited(store, full) && readTrusted(store, "bundles");
  const { own = [], untrusted = [] } = Object.groupBy(
    Object.entries(stored?.entries ?? {}).map(([key, entry]) => ({ ...entry, path: entry.path ?? key })),
    (entry) => !trusted || trusted.has(toRow(entry)) ? "own" : "untrusted",
  );
  const byPath = (entries: LedgerEntry[]) => new Map(entries.map((entry) => [fold(entry.path), entry]));
  return {
    entries: byPath(own),
    untrusted,
    replacedBy(entries) {
      const all = sortedByKey(new Map([...byPath(untrusted), ...entries]));
      const rows = scope === "project"
        ? { before: own.map(toRow), after: [...entries.values()].map(toRow) }
        : undefined;
      const record = { ...stored, schemaVersion: 2, entries: all, recorded: rows && true };
      return { path, before, bytes: encode(recordText(record)), rows };
    },
  };
}

export async function findUntrustedBundles(store: Store): Promise<Untrusted[]> {
  const { untrusted } = await readLedger(store, "project");
  return [...Map.groupBy(untrusted, ({ bundleId }) => bundleId)].map(([bundleId, entries]) => ({
    area: "bundles",
    path: storePath(store.roots, "project", inData("project", LEDGER)),
    description: `Let the bundle ${bundleId} replace or remove ${entries.map(({ path }) => path).join(", ")}`,
    entries: rowEntries(entries.map(toRow)),
  }));
}

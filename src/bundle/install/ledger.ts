// The applied-state ledger: the last bytes that keryx itself wrote at each path of a store.
import * as z from "zod";
import { errorMessage } from "../../refusal.ts";
import { sha256Bulk } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import type { Change } from "../../store/journal.ts";
import { storePath } from "../../store/journal_place.ts";
import { parseJson } from "../../store/jsonl.ts";
import { checkRecord, corruptRecord, recordText } from "../../store/records.ts";
import type { Scope } from "../../store/roots.ts";
import { compareText, decode, encode } from "../../text/strings.ts";
import { sha256Schema } from "../format/manifest.ts";
import { fold } from "../format/paths.ts";
import { KINDS } from "../places.ts";

const entrySchema = z.looseObject({
  bundleId: z.string(),
  sha256: sha256Schema,
  kind: z.enum(KINDS),
  appliedAt: z.string(),
  /** As spelled on disk. Version 1 had it only as the key. */
  path: z.string().optional(),
  executable: z.boolean().optional(),
  sourceProject: z.string().optional(),
});

export const ledgerSchema = z.looseObject({
  schemaVersion: z.literal([1, 2]),
  entries: z.record(z.string(), entrySchema),
});

const FORMAT = { schema: ledgerSchema, version: 2, corrupt: "corrupt-ledger" };
const PATHS: Record<Scope, string> = {
  project: "data/bundles/applied-state.json",
  user: "bundles/applied-state.json",
};

export type LedgerEntry = z.infer<typeof entrySchema> & { path: string };

export interface Ledger {
  /** By folded path. */
  entries: ReadonlyMap<string, LedgerEntry>;
  /** The change that stores other entries instead, and keeps the fields that this release does not know. */
  replacedBy(entries: ReadonlyMap<string, LedgerEntry>): Change;
}

function parse(bytes: Uint8Array, path: string): z.infer<typeof ledgerSchema> {
  let value: unknown;
  try {
    value = parseJson(decode(bytes));
  } catch (error) {
    throw corruptRecord(FORMAT, path, errorMessage(error));
  }
  return checkRecord(value, FORMAT, path);
}

/** A damaged ledger is refused: taken for empty, the next write would erase every bundle's records. */
export async function readLedger({ system, roots }: Store, scope: Scope): Promise<Ledger> {
  const full = storePath(roots, scope, PATHS[scope]);
  const bytes = system.readBytes(full);
  const stored = bytes && parse(bytes, full);
  const before = bytes ? await sha256Bulk(bytes) : null;
  return {
    entries: new Map(
      Object.entries(stored?.entries ?? {}).map(([key, entry]) => {
        const path = entry.path ?? key;
        return [fold(path), { ...entry, path }];
      }),
    ),
    replacedBy(entries) {
      const sorted = Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
      return {
        path: PATHS[scope],
        before,
        bytes: encode(recordText({ ...stored, schemaVersion: 2, entries: sorted })),
      };
    },
  };
}

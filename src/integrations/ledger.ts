import * as z from "zod";
import { INSTALL_SCOPES } from "../clients/client.ts";
import type { Store } from "../store/host.ts";
import { tryParseJson } from "../store/jsonl.ts";
import { ledgerPath, sharedCopiesPath, userLedgerPath } from "../store/layout.ts";
import { checkRecord, readRecord } from "../store/records.ts";
import { displayPath } from "../store/roots.ts";
import { splitSides } from "../text/conflicts.ts";

/** As for the lock: a clone ships this list, and `keryx` alone reads it. */
const MAX_SHARED_BYTES = 16 << 20;

const installSchema = z.looseObject({
  runtime: z.string(),
  surface: z.string(),
  /** Set for the second place of a surface that has two. */
  variant: z.string().optional(),
  scope: z.enum([...INSTALL_SCOPES, "user"]),
  /** The file or folder, with links resolved. */
  path: z.string(),
  /** The hook command that was written. A client may drop keryx's own keys when it saves its settings. */
  command: z.string().optional(),
});

const copySchema = z.looseObject({
  sha256: z.string(),
  /** The skill's folder or the agent's or rule's file. */
  unit: z.string(),
  /** From the user store, and so never to be committed. */
  personal: z.boolean(),
});

export const ledgerSchema = z.looseObject({
  schemaVersion: z.literal(1),
  installs: z.array(installSchema),
  copies: z.record(z.string(), copySchema),
  /** By file and then by JSON path: what stood in a file, object or list that was empty before keryx filled it. */
  blanks: z.record(z.string(), z.record(z.string(), z.string())),
  /** Absent in what release 1.0.0 wrote. */
  recorded: z.boolean().optional(),
});

export const sharedCopiesSchema = z.looseObject({
  schemaVersion: z.literal(1),
  copies: z.record(z.string(), copySchema),
});

export type SharedCopies = z.infer<typeof sharedCopiesSchema>;
export type Ledger = z.infer<typeof ledgerSchema>;
export type Install = z.infer<typeof installSchema>;

const FORMAT = { schema: ledgerSchema, corrupt: "corrupt-ledger" };

/** Undefined while nothing is installed. It may hold rows that are not the user's: see `splitLedger`. */
export function readLedger({ system, roots }: Store): Ledger | undefined {
  return readRecord(system, ledgerPath(roots), FORMAT);
}

export function readUserLedger({ system, roots }: Store): Ledger | undefined {
  return readRecord(system, userLedgerPath(roots), FORMAT);
}

/** Whether this checkout, or the user, has the surface for any client. A damaged ledger is `keryx doctor`'s to report. */
export function isInstalledAnywhere(store: Store, surface: string): boolean {
  return [ledgerPath, userLedgerPath].some((path) => {
    const ledger = ledgerSchema.safeParse(tryParseJson(store.system.readText(path(store.roots)))).data;
    return ledger?.installs.some((it) => it.surface === surface);
  });
}

/** The two lists of shared copies that a merge has left between git's markers, if it has. */
export function readUnmergedSides({ system, roots }: Store): string[] | undefined {
  const text = system.readText(sharedCopiesPath(roots), MAX_SHARED_BYTES) ?? "";
  const sides = splitSides(text);
  return sides[0] === text ? undefined : sides;
}

/** Of an unmerged list, the copies of both sides. One that only a side had removed is dropped by the next refresh. */
export function readSharedCopies(store: Store): SharedCopies | undefined {
  const path = sharedCopiesPath(store.roots);
  const format = { schema: sharedCopiesSchema, corrupt: "corrupt-ledger", maxBytes: MAX_SHARED_BYTES };
  const [ours, theirs] = readUnmergedSides(store)?.map(tryParseJson) ?? [];
  if (!ours || !theirs) return readRecord(store.system, path, format);
  const [a, b] = [checkRecord(ours, format, path), checkRecord(theirs, format, path)];
  return { ...a, copies: { ...a.copies, ...b.copies } };
}

/**
 * A test of whether keryx put a file in a client's folder: a copy, edited or not, or an index of the store.
 * It takes a path with its links resolved. Needs to read the project's store.
 */
export function ownCopies(store: Store): (real: string) => boolean {
  const copies = { ...readLedger(store)?.copies, ...readSharedCopies(store)?.copies };
  // The index files are committed, so a fresh clone has them without a ledger.
  return (real) => /\/keryx-(rules|lessons)\.[\w.]+$/.test(real) || displayPath(store.roots, real) in copies;
}

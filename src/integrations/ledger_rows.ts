// The ledger as rows for the user's store. A row that is not there installs, replaces and removes nothing.
import { basename } from "pathe";
import type { Store } from "../store/host.ts";
import type { Roots } from "../store/roots.ts";
import { isInherited, readTrusted, rowEntries, type Untrusted } from "../store/trust.ts";
import { type Ledger, readLedger } from "./ledger.ts";
import { ledgerPath } from "../store/layout.ts";

/** The part of the ledger whose rows pass. */
function filterRows(roots: Roots, ledger: Ledger, passes: (row: string) => boolean): Ledger {
  // The name that it has among the other worktrees' ledgers, or will have.
  const name = basename(ledgerPath({ ...roots, data: roots.bareData ?? roots.data }));
  const test = (...fields: unknown[]) => passes(JSON.stringify([name, ...fields]));
  const pick = <T>(record: Record<string, T>, fields: (value: T) => unknown[]) =>
    Object.fromEntries(Object.entries(record).filter(([path, value]) => test(path, ...fields(value))));
  return {
    ...ledger,
    installs: ledger.installs.filter((it) => test(it.path, it.runtime, it.surface, it.scope, it.command)),
    copies: pick(ledger.copies, ({ sha256, unit, personal }) => [sha256, unit, personal]),
    blanks: pick(ledger.blanks, (blanks) => [blanks]),
  };
}

export function ledgerRows(roots: Roots, ledger: Ledger | undefined): string[] {
  const rows: string[] = [];
  if (ledger) filterRows(roots, ledger, (row) => rows.push(row) > 0);
  return rows;
}

export function splitLedger(store: Store, ledger: Ledger): { own: Ledger; untrusted: Ledger } {
  const { roots } = store;
  const trusted = isInherited(store, ledgerPath(roots)) ? undefined : readTrusted(store, "integrations");
  const isOwn = (row: string) => trusted?.has(row) ?? true;
  return {
    own: filterRows(roots, ledger, isOwn),
    untrusted: filterRows(roots, ledger, (row) => !isOwn(row)),
  };
}

/** Keeps the untrusted rows, but for those that the user's own replace. */
export function joinLedgers(own: Ledger, untrusted: Ledger | undefined): Ledger {
  const others = (untrusted?.installs ?? []).filter(({ runtime, surface, path }) =>
    !own.installs.some((it) => it.runtime === runtime && it.surface === surface && it.path === path)
  );
  return {
    ...own,
    installs: [...own.installs, ...others],
    copies: { ...untrusted?.copies, ...own.copies },
    blanks: { ...untrusted?.blanks, ...own.blanks },
    recorded: true,
  };
}

export function findUntrustedInstalls(store: Store): Untrusted[] {
  const whole = readLedger(store);
  const untrusted = whole && splitLedger(store, whole).untrusted;
  const rows = ledgerRows(store.roots, untrusted);
  if (!untrusted || rows.length === 0) return [];
  const description = [
    ...untrusted.installs.map(({ runtime, surface, path }) =>
      `Keep ${surface} installed for ${runtime} in ${path}`
    ),
    ...new Set(
      Object.entries(untrusted.copies).map(([path, { unit }]) =>
        `Replace or remove ${path.startsWith(unit) ? unit : path}`
      ),
    ),
    ...Object.entries(untrusted.blanks).map(([path, blanks]) =>
      `On uninstall, put ${JSON.stringify(blanks)} in ${path}`
    ),
  ].join("\n");
  return [{ area: "integrations", path: ledgerPath(store.roots), description, entries: rowEntries(rows) }];
}

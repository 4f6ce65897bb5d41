import { Refusal } from "../../refusal.ts";
import type { Host, Progress } from "../../store/host.ts";
import { type Commit, withJournal } from "../../store/journal.ts";
import { journalPlace } from "../../store/journal_place.ts";
import { learnLockPath } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { replacingRows } from "../../store/trust.ts";
import { kindAt } from "../format/paths.ts";
import type { LedgerChange } from "./ledger.ts";

export interface ChangeOptions {
  dryRun?: boolean;
  progress?: Progress;
}

/** A command that may not write cannot recover, and must not judge a store that holds half a change. */
export function requireNoPendingJournal(host: Host, scope: Scope): void {
  if (!host.system.exists(journalPlace(host.roots, scope).folder)) return;
  throw new Refusal(
    "recovery-pending",
    `A change to the ${scope} store was interrupted, or is still under way`,
    "Run `keryx recover`, then try again.",
  );
}

/**
 * Like `withJournal`, and a commit that touches lessons also holds the lock of their other writers. The
 * journal checks each file again under it, so a decision made since the plan is never overwritten.
 * A dry run takes no lock, and its commit does nothing.
 */
export function changeStore<T>(
  host: Host,
  scope: Scope,
  { dryRun, progress }: ChangeOptions,
  action: (commit: Commit) => Promise<T>,
): Promise<T> {
  if (dryRun) {
    requireNoPendingJournal(host, scope);
    return action(async () => {});
  }
  const lock = learnLockPath(host.roots, scope);
  return withJournal(host.system, journalPlace(host.roots, scope), (commit) =>
    action((what, changes) => {
      const write = () => commit(what, changes, progress);
      const rows = changes.map((change: LedgerChange) => change.rows).find(Boolean);
      const run = rows ? () => replacingRows(host, "bundles", rows.before, rows.after, write) : write;
      if (!changes.some(({ path }) => kindAt(path, scope) === "learned-pattern")) return run();
      return host.system.withLock(lock, run, { transient: !host.system.exists(lock) });
    }));
}

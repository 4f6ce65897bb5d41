// Client files go through the store's journal code, but have a journal of their own beside the ledger. Only a
// command that may write those files can recover it, which `keryx recover` may not.
import { join, relative } from "pathe";
import { Refusal } from "../refusal.ts";
import type { Store } from "../store/host.ts";
import { journalIn, type JournalPlace } from "../store/journal_place.ts";
import { JOURNAL_FILE } from "../store/journal_record.ts";
import { ledgerDir } from "../store/layout.ts";
import { isWithin } from "../store/paths.ts";
import type { Roots } from "../store/roots.ts";

const RECOVERY_HINT = "Run `keryx update`, or the interrupted command again.";

/** A step's path begins with the name of one of these folders. */
function baseFolders({ data, meta, git, project, home }: Roots): Record<string, string> {
  return { data, meta, project, git: git?.commonDir ?? project, home };
}

export function stepPath(roots: Roots, path: string): string {
  const [name, base] = Object.entries(baseFolders(roots)).find(([, base]) => isWithin(base, path))!;
  return `${name}/${relative(base, path)}`;
}

export function integrationsJournal(roots: Roots): JournalPlace {
  const bases = baseFolders(roots);
  return {
    ...journalIn(ledgerDir(roots), roots.project === roots.mainProject ? undefined : roots.project),
    resolve(path) {
      const [name, ...below] = path.split("/");
      return join(bases[name!] ?? roots.project, ...below);
    },
    outsideStore: { recoveryHint: RECOVERY_HINT },
  };
}

/** For commands that cannot recover, and must not judge files that hold half a change. */
export function findPendingChange({ system, roots }: Store): Refusal | undefined {
  if (!system.exists(join(integrationsJournal(roots).folder, JOURNAL_FILE))) return undefined;
  const message = "A change to your clients' files was interrupted, or is still under way";
  return new Refusal("recovery-pending", message, RECOVERY_HINT);
}

// Client files go through the store's journal code, but have a journal of their own beside the ledger. The launcher
// loads this on every start.
import { join, relative } from "pathe";
import { journalIn, type JournalPlace } from "../store/journal_place.ts";
import { ledgerDir } from "../store/layout.ts";
import { isWithin } from "../store/paths.ts";
import type { Roots } from "../store/roots.ts";

export const RECOVERY_HINT = "Run `keryx recover`.";

/** A step's path begins with the name of one of these folders. */
function baseFolders({ data, meta, git, project, home }: Roots): Record<string, string> {
  return { data, meta, project, git: git?.commonDir ?? project, home };
}

export function stepPath(roots: Roots, path: string): string {
  const [name, base] = Object.entries(baseFolders(roots)).find(([, base]) => isWithin(base, path))!;
  return `${name}/${relative(base, path)}`;
}

/** `found` lists the folders above the grants that the launcher saw. */
export function integrationsJournal(roots: Roots, found?: readonly string[]): JournalPlace {
  const bases = baseFolders(roots);
  return {
    ...journalIn(ledgerDir(roots), roots.project === roots.mainProject ? undefined : roots.project),
    isAbsent: (path) =>
      path.startsWith("project/") &&
      found?.includes(join(roots.project, path.slice("project/".length))) === false,
    resolve(path) {
      const [name, ...below] = path.split("/");
      return join(bases[name!] ?? roots.project, ...below);
    },
    owner: { roots, area: "integrations" },
    outsideStore: { recoveryHint: RECOVERY_HINT },
  };
}

import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import type { Change, Commit } from "../../store/journal.ts";
import type { Scope } from "../../store/roots.ts";
import { shellQuote } from "../../text/strings.ts";
import { entryRefusal } from "../format/manifest.ts";
import { fold } from "../format/paths.ts";
import { readLock } from "../lock/lock.ts";
import { type ChangeOptions, changeStore } from "./change_store.ts";
import { readFileStates } from "./installed.ts";
import { type Ledger, readLedger } from "./ledger.ts";

export interface Removal {
  bundleId: string;
  removed: string[];
  kept: { path: string; reason: "user-modified" }[];
  missing: string[];
  /** If there is any, nothing was removed. */
  refusals: Refusal[];
}

/** Only a generated id takes a prefix. Else uninstalling `house` twice would take `house-extras` too. */
function fullId(given: string, ids: readonly string[]): string {
  if (ids.includes(given)) return given;
  return matchId(given, ids.filter((id) => /^keryx-(project|team|user)-[0-9a-f]{12}$/.test(id))) ?? given;
}

function whyNotInstalled({ untrusted }: Ledger, bundleId: string, scope: Scope): Refusal[] {
  const listed = untrusted.filter((entry) => entry.bundleId === bundleId);
  if (listed.length === 0) {
    const message = `No file of ${bundleId} is recorded in the ${scope} scope`;
    const hint = "See the ids and their scopes with `keryx bundle list`.";
    return [new Refusal("bundle-not-installed", message, hint)];
  }
  const message = `The ledger lists ${bundleId}, but you did not import it in this folder`;
  return [
    ...listed.flatMap((entry) => entryRefusal(entry) ?? []),
    new Refusal("not-trusted", message, "Take it over with `keryx trust`, in a terminal."),
  ];
}

async function removeFiles(host: Host, scope: Scope, given: string, commit: Commit): Promise<Removal> {
  const ledger = await readLedger(host, scope);
  const all = [...ledger.entries.values()];
  const bundleId = fullId(given, all.map((entry) => entry.bundleId));
  const removal: Removal = { bundleId, removed: [], kept: [], missing: [], refusals: [] };
  if (scope === "project" && (await readLock(host)).sources.has(bundleId)) {
    const message = `${bundleId} is pinned in the lock, so the next sync would bring it back`;
    const refusal = new Refusal("source-pinned", message, `Run \`keryx remove ${shellQuote(bundleId)}\`.`);
    return { ...removal, refusals: [refusal] };
  }
  const own = all.filter((entry) => entry.bundleId === bundleId);
  if (own.length === 0) return { ...removal, refusals: whyNotInstalled(ledger, bundleId, scope) };
  const remaining = new Map(ledger.entries);
  const changes: Change[] = [];
  for (const file of await readFileStates(host, scope, own)) {
    if (file.state === "refused") removal.refusals.push(file.refusal);
    // Its record stays, so that a later import still sees that the user edited it.
    else if (file.state === "user-modified") removal.kept.push({ path: file.path, reason: file.state });
    else {
      remaining.delete(fold(file.path));
      if (file.state === "missing") removal.missing.push(file.path);
      else changes.push({ path: file.path, before: file.entry.sha256, bytes: null });
    }
  }
  if (removal.refusals.length > 0 || remaining.size === ledger.entries.size) return removal;
  await commit(`the uninstall of ${bundleId}`, [...changes, ledger.replacedBy(remaining)]);
  return { ...removal, removed: changes.map(({ path }) => path) };
}

/** Removes the unedited files that any version of a bundle wrote, and their records, all or none. */
export async function uninstall(
  host: Host,
  scope: Scope,
  given: string,
  options: ChangeOptions = {},
): Promise<Removal> {
  // Taking the lock would create a store that nothing was ever imported into.
  if (!options.dryRun && (await readLedger(host, scope)).entries.size === 0) {
    return removeFiles(host, scope, given, async () => {});
  }
  return changeStore(host, scope, options, (commit) => removeFiles(host, scope, given, commit));
}

import type { Host, Progress } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import type { Change } from "../../store/journal.ts";
import { Refusal } from "../../refusal.ts";
import type { Scope } from "../../store/roots.ts";
import { shellQuote } from "../../text/strings.ts";
import { entryRefusal } from "../format/manifest.ts";
import { fold } from "../format/paths.ts";
import { readLock } from "../lock/lock.ts";
import { changeStore } from "./change_store.ts";
import { readFileStates } from "./installed.ts";
import { readLedger } from "./ledger.ts";

export interface Removal {
  bundleId: string;
  removed: string[];
  kept: { path: string; reason: "user-modified" }[];
  missing: string[];
  /** If there is any, nothing was removed. */
  refusals: Refusal[];
  changes: Change[];
}

/** Only a generated id takes a prefix. Else uninstalling `house` twice would take `house-extras` too. */
function fullId(given: string, ids: readonly string[]): string {
  if (ids.includes(given)) return given;
  return matchId(given, ids.filter((id) => /^keryx-(project|team|user)-[0-9a-f]{12}$/.test(id))) ?? given;
}

function notInstalled(bundleId: string, scope: Scope): Refusal {
  const message = `No file of ${bundleId} is recorded in the ${scope} scope`;
  return new Refusal(
    "bundle-not-installed",
    message,
    "See the ids and their scopes with `keryx bundle list`.",
  );
}

/** Covers every file that any version of the bundle wrote and that was not pruned. Only reads. */
export async function planRemoval(host: Host, scope: Scope, given: string): Promise<Removal> {
  const ledger = await readLedger(host, scope);
  const all = [...ledger.entries.values()];
  const bundleId = fullId(given, all.map((entry) => entry.bundleId));
  const removal: Removal = { bundleId, removed: [], kept: [], missing: [], refusals: [], changes: [] };
  if (scope === "project" && (await readLock(host)).sources.has(bundleId)) {
    const message = `${bundleId} is pinned in the lock, so the next sync would bring it back`;
    const refusal = new Refusal("source-pinned", message, `Run \`keryx remove ${shellQuote(bundleId)}\`.`);
    return { ...removal, refusals: [refusal] };
  }
  const own = all.filter((entry) => entry.bundleId === bundleId);
  const untrusted = ledger.untrusted.filter((entry) => entry.bundleId === bundleId);
  if (untrusted.length > 0 && own.length === 0) {
    removal.refusals.push(...untrusted.flatMap((entry) => entryRefusal(entry) ?? []));
    const message = `The ledger lists ${bundleId}, but you did not import it in this folder`;
    removal.refusals.push(
      new Refusal("not-trusted", message, "Take it over with `keryx trust`, in a terminal."),
    );
  } else if (own.length === 0) removal.refusals.push(notInstalled(bundleId, scope));
  const remaining = new Map(ledger.entries);
  for (const file of await readFileStates(host, scope, own)) {
    if (file.state === "refused") removal.refusals.push(file.refusal);
    // Its record stays, so that a later import still sees that the user edited it.
    else if (file.state === "user-modified") removal.kept.push({ path: file.path, reason: file.state });
    else {
      remaining.delete(fold(file.path));
      removal[file.state === "intact" ? "removed" : "missing"].push(file.path);
      if (file.state === "intact") {
        removal.changes.push({ path: file.path, before: file.entry.sha256, bytes: null });
      }
    }
  }
  if (removal.refusals.length > 0) return { ...removal, removed: [], changes: [] };
  if (remaining.size < ledger.entries.size) removal.changes.push(ledger.replacedBy(remaining));
  return removal;
}

/** Removes a bundle's unedited files and their records, all or none. */
export async function uninstall(
  host: Host,
  scope: Scope,
  given: string,
  progress?: Progress,
): Promise<Removal> {
  // Taking the lock would create a store that nothing was ever imported into.
  if ((await readLedger(host, scope)).entries.size === 0) return planRemoval(host, scope, given);
  return changeStore(host, scope, async (commit) => {
    const removal = await planRemoval(host, scope, given);
    await commit(`the uninstall of ${removal.bundleId}`, removal.changes, progress);
    return removal;
  });
}

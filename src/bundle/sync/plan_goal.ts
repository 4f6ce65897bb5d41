// Puts one source through the plan and the audit that an import has. Only reads.
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { unitKey, unitKeys } from "../format/paths.ts";
import { describeDowngrade } from "../format/version.ts";
import type { InstallOptions } from "../install/admit.ts";
import { type Outcome, planAndAudit } from "../install/install.ts";
import type { Ledger } from "../install/ledger.ts";
import { type Goal, itemOnDisk } from "./goal.ts";
import type { State, SyncOptions } from "./state.ts";

function findDowngrade(
  { action, incoming: { bundleId, version } }: Goal,
  state: State,
  ledger: Ledger,
): Refusal | undefined {
  if (action === "remove") return undefined;
  const installed = new Set([
    state.lock.sources.get(bundleId)?.version,
    ...[...ledger.entries.values()].map((entry) => entry.bundleId === bundleId ? entry.version : undefined),
  ]);
  const cause = [...installed].map((earlier) => describeDowngrade(earlier, version)).find(Boolean);
  if (!cause) return undefined;
  return new Refusal(
    "downgrade-refused",
    `${bundleId}: ${cause}`,
    "If you mean to go back, add --allow-downgrade.",
  );
}

/** `ledger` holds the entries that this source may replace or remove, and those of the others. */
export async function planGoal(
  host: Host,
  state: State,
  ledger: Ledger,
  goal: Goal,
  options: SyncOptions,
): Promise<Outcome> {
  const { action, entry, incoming: { bundleId } } = goal;
  const inPlace = new Map(
    state.files.filter(({ kind, state }) =>
      kind !== "learned-pattern" && state !== "missing" && state !== "edited"
    )
      .map((file) => [file.path, file]),
  );
  const items = goal.incoming.items.map((item) => {
    const file = inPlace.get(item.path);
    return file?.locked.sha256 === item.sha256 ? { ...itemOnDisk(file), executable: item.executable } : item;
  });
  const own = [...ledger.entries.values()].filter((entry) => entry.bundleId === bundleId);
  const known = new Set([...items, ...own].map(({ path }) => path.normalize("NFC")));
  const refusedBefore = new Set(entry?.refused?.map(unitKey));
  const hasSameHooks = items.some(({ kind, path, sha256 }) =>
    kind === "hook-config" && inPlace.get(path)?.onDisk?.sha256 === sha256
  );
  const installOptions: InstallOptions = {
    targetScope: "project",
    prune: true,
    ledger,
    force: options.force.filter((path) => known.has(path)),
    allowHooks: options.allowHooks || hasSameHooks,
    skipRefused: action !== "restore" && (options.skipRefused || refusedBefore.size > 0),
    progress: options.progress,
  };
  let outcome = await planAndAudit(host, { ...goal.incoming, items }, installOptions);

  const { refused = [] } = outcome;
  const installed = unitKeys(own);
  const isInstalled = ({ path = "" }: Refusal) => installed.has(unitKey(path));
  // An edit to a pinned file is never skipped, and a new refusal only when that is asked for.
  const standing = refused.filter((refusal) =>
    refusal.reason === "unresolved-conflict" && isInstalled(refusal) ||
    !options.skipRefused && !refusedBefore.has(unitKey(refusal.path ?? ""))
  );
  // No clone could restore the old version of a skipped skill from the new pin, so it goes.
  if (standing.length === 0 && refused.some(isInstalled)) {
    outcome = {
      ...await planAndAudit(host, { ...outcome.plan.incoming, refused: [] }, installOptions, outcome),
      refused,
    };
  }
  const downgrade = options.allowDowngrade ? undefined : findDowngrade(goal, state, ledger);
  return { ...outcome, refusals: [...downgrade ? [downgrade] : [], ...standing, ...outcome.refusals] };
}

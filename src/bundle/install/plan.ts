// The one plan behind `inspect`, a dry run, an import and `adopt`. Only reads.
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { fold, unitKey, unitKeys } from "../format/paths.ts";
import { BUNDLE_SCOPES, type BundleScope, storeScope } from "../places.ts";
import type { Item } from "../verify.ts";
import { admit, type Admitted, type IncomingBundle, type InstallOptions } from "./admit.ts";
import { type Bucket, classifyFile, type ConflictReason } from "./bucket.ts";
import { type Dropped, planDropped } from "./dropped.ts";
import type { Ledger, LedgerEntry } from "./ledger.ts";
import { readLedgerWithLock } from "./pinned.ts";
import { type Target, Targets } from "./targets.ts";

export interface Step {
  item: Admitted;
  target: Target;
  inLedger?: LedgerEntry;
  bucket: Bucket;
  conflictReason?: ConflictReason;
  forced: boolean;
}

export interface Plan {
  incoming: IncomingBundle;
  targetScope: BundleScope;
  ledger: Ledger;
  steps: Step[];
  dropped: Dropped[];
  /** Entries that cannot enter, and `--force` paths that name none. Conflicts are in `steps`. */
  refusals: Refusal[];
}

export function isWritten({ bucket, conflictReason, forced }: Step): boolean {
  return bucket === "new" || bucket === "update" || (forced && conflictReason !== "already-decided");
}

/** A decided lesson can never be replaced, so it holds up only an import that asks for just that. */
export function isUnresolved({ bucket, conflictReason, forced }: Step): boolean {
  return conflictReason === "already-decided" ? forced : bucket === "conflict" && !forced;
}

function forcedPath(given: string, targetScope: BundleScope): string {
  const scope = BUNDLE_SCOPES.find((scope) => given.startsWith(`${scope}:`));
  const isHere = scope && storeScope(scope) === storeScope(targetScope);
  return (isHere ? given.slice(scope.length + 1) : given).normalize("NFC");
}

function unknownForcePaths(
  { items, refused }: IncomingBundle,
  dropped: readonly Dropped[],
  forced: ReadonlySet<string>,
): Refusal[] {
  if (forced.size === 0) return [];
  const removable = dropped.flatMap(({ action, entry }) => action === "leftover" ? [] : entry);
  const known = new Set([...items, ...removable].map(({ path }) => path.normalize("NFC")));
  const skipped = unitKeys(refused);
  const hint = "Give --force one path exactly as --dry-run lists it. It takes no globs or folders.";
  return [...forced].filter((path) => !known.has(path) && !skipped.has(unitKey(path)))
    .map((path) => new Refusal("unknown-force-path", `--force ${path} names no entry`, hint, path));
}

export async function planInstall(
  host: Host,
  incoming: IncomingBundle,
  options: InstallOptions,
): Promise<Plan> {
  const targetScope = options.targetScope ?? incoming.sourceScope;
  const scope = storeScope(targetScope);
  const ledger = options.ledger ?? await readLedgerWithLock(host, scope);
  const forced = new Set(options.force.map((given) => forcedPath(given, targetScope)));
  const dropped = await planDropped(host, scope, ledger, incoming, options, forced);
  const vacated = new Set(dropped.flatMap(({ isInTheWay, path }) => isInTheWay ? path : []));
  const targets = new Targets(host, scope, vacated);
  const now = host.now();

  const outcomes = await Promise.all(incoming.items.map(async (given): Promise<Step | Refusal> => {
    const item = admit(given, incoming, options, now);
    if (item instanceof Refusal) return item;
    const target = await targets.at(item.path);
    if (target instanceof Refusal) return target;
    const [onDisk, inLedger] = [target.file, ledger.entries.get(fold(item.path))];
    const comparison = onDisk && onDisk.sha256 !== item.sha256 ? item.compare?.(onDisk.bytes) : undefined;
    const verdict = classifyFile({
      incoming: { ...item, bundleId: incoming.bundleId },
      onDisk,
      inLedger,
      isOtherSource: inLedger && incoming.isOtherSource?.(inLedger),
      comparison,
    });
    const isForced = verdict.bucket === "conflict" && forced.has(item.path.normalize("NFC"));
    return { item, target, inLedger, ...verdict, forced: isForced };
  }));

  // One link or file in the way stops every entry below it, and is named once.
  const found = [...outcomes, ...dropped.map(({ isInTheWay, refusal }) => !isInTheWay && refusal)];
  const refusals = new Map(found.flatMap((it) => it instanceof Refusal ? [[it.message, it]] : []));
  return {
    incoming,
    targetScope,
    ledger,
    steps: outcomes.filter((it): it is Step => !(it instanceof Refusal)),
    dropped,
    refusals: [...refusals.values(), ...unknownForcePaths(incoming, dropped, forced)],
  };
}

export function listWritten({ steps }: Plan): Item[] {
  return steps.filter(isWritten).map(({ item }) => item);
}

/** The paths of the dropped files to which the plan does one of these. */
export function listDropped({ dropped }: Plan, ...actions: Dropped["action"][]): string[] {
  return dropped.filter(({ action }) => actions.includes(action)).map(({ path }) => path);
}

/** Files that an earlier version of this bundle brought, that this one does not, and that stay. */
export function findLeftoverFiles(plan: Plan): string[] {
  return listDropped(plan, "leftover", "user-modified");
}

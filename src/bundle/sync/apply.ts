// Brings several sources to their goals in one change: their files, the ledger and the lock.
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { fold, unitNames } from "../format/paths.ts";
import { planEntries, planFileChanges } from "../install/changes.ts";
import type { Outcome } from "../install/install.ts";
import type { PinnedFile } from "../install/pinned.ts";
import { listDropped } from "../install/plan.ts";
import { toLockedFile } from "../lock/files.ts";
import type { LockedFile, LockedSource, LockedSources } from "../lock/lock.ts";
import { pinId } from "../sources/source.ts";
import type { Goal } from "./goal.ts";
import { Owners } from "./owners.ts";
import { planGoal } from "./plan_goal.ts";
import type { State, SyncOptions } from "./state.ts";

export interface SourceResult {
  name: string;
  goal: Goal;
  outcome: Outcome;
  /** Its entry in the lock. */
  before?: LockedSource;
  after?: LockedSource;
  /** Its files as they were found. */
  earlierFiles: PinnedFile[];
  /** What the project had before the source was added, and keeps now that it is removed. */
  preexisting: string[];
}

export interface SyncResult {
  changed: SourceResult[];
  /** As the lock has them afterwards. */
  sources: LockedSources;
  /** If there is any, nothing was written. */
  refusals: Refusal[];
}

async function lockEntry({ incoming, entry }: Goal, { plan, refused = [] }: Outcome): Promise<LockedSource> {
  // The plan's items may be converted or rewritten, and the lock describes the source's.
  const items = new Map(incoming.items.map((item) => [item.path, item]));
  // An agent that this very project exported lacks the origin here, and stays the project's own.
  const steps = plan.steps.filter(({ item, bucket, target }) =>
    item.kind !== "agent" || bucket !== "identical" || target.file?.sha256 === item.sha256
  );
  const files = await Promise.all(steps.map(async ({ item: { path, kind }, bucket, inLedger }) => {
    const isFound = bucket === "identical" && kind !== "learned-pattern" &&
      inLedger?.bundleId !== incoming.bundleId;
    const preexisting = isFound || entry!.files[path]?.preexisting;
    return [path, { ...await toLockedFile(items.get(path)!), preexisting }] as [string, LockedFile];
  }));
  const units = unitNames(refused).sort();
  return { ...entry!, refused: units.length > 0 ? units : undefined, files: Object.fromEntries(files) };
}

function findUnknownForced(state: State, goals: readonly Goal[], force: readonly string[]): Refusal[] {
  const files = [
    ...state.files,
    ...state.ledger.entries.values(),
    ...goals.flatMap(({ incoming }) => incoming.items),
  ];
  const known = new Set(files.map(({ path }) => path.normalize("NFC")));
  const hint =
    "Give one exact path, as the conflict names it, for each --force. It takes no globs or folders.";
  return force.filter((path) => !known.has(path))
    .map((path) =>
      new Refusal("unknown-force-path", `--force ${path} names no file of a source`, hint, path)
    );
}

/** `what` names the change, as in "the sync". */
export async function applyGoals(
  host: Host,
  state: State,
  wanted: readonly Goal[],
  options: SyncOptions,
  what: string,
): Promise<SyncResult> {
  const owners = new Owners(state.lock.sources, wanted);
  const goals = wanted.map((goal) => owners.claim(goal));
  const sources = new Map(state.lock.sources);
  let entries = new Map(state.ledger.entries);
  // A skill that moves from one source to another is then an update, and no conflict.
  for (const [key, entry] of entries) {
    if (entry.pin) entries.set(key, { ...entry, bundleId: owners.find(key) ?? entry.bundleId });
  }
  const changed: SourceResult[] = [];

  for (const goal of goals) {
    const name = goal.incoming.bundleId;
    const own = [...entries].filter(([, { bundleId }]) => bundleId === name);
    // A lock may name a source like a bundle that the user imported. Only `add` takes over its files.
    const imported = goal.action === "add" ? [] : own.filter(([, { pin }]) => !pin);
    const preexisting = goal.action === "remove"
      ? own.filter(([, entry]) => entry.pin && entry.preexisting)
      : [];
    for (const [key] of [...imported, ...preexisting]) entries.delete(key);

    const outcome = await planGoal(host, state, { ...state.ledger, entries }, goal, options);
    const after = goal.contents ? await lockEntry(goal, outcome) : goal.entry;
    entries = new Map(planEntries(outcome.plan, host.now()));
    // A dropped file that was edited is the user's from now on.
    for (const path of listDropped(outcome.plan, "user-modified")) entries.delete(fold(path));
    for (const [key, entry] of entries) {
      if (after && entry.bundleId === name) entries.set(key, { ...entry, pin: pinId(after) });
    }
    entries = new Map([...imported, ...entries]);
    if (after) sources.set(name, after);
    else sources.delete(name);
    changed.push({
      name,
      goal,
      outcome,
      before: state.lock.sources.get(name),
      after,
      earlierFiles: state.files.filter((file) => file.name === name),
      preexisting: preexisting.map(([, { path }]) => path),
    });
  }

  const refusals = [
    ...findUnknownForced(state, wanted, options.force),
    ...changed.flatMap(({ outcome }) => outcome.refusals),
  ];
  if (refusals.length > 0) return { changed, sources: state.lock.sources, refusals };
  await state.commit(what, changed.flatMap(({ outcome }) => planFileChanges(outcome.plan)), entries, sources);
  return { changed, sources, refusals };
}

// What one source is to become.
import { Refusal, Refusals, toRefusals } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { LOCK_FILE } from "../../store/layout.ts";
import { shellQuote } from "../../text/strings.ts";
import { unitKey } from "../format/paths.ts";
import type { IncomingBundle } from "../install/admit.ts";
import type { PinnedFile } from "../install/pinned.ts";
import { isSameFile, toLockedFile } from "../lock/files.ts";
import type { LockedSource } from "../lock/lock.ts";
import { requiredSigners } from "../signing/trust.ts";
import type { FetchedSource } from "../sources/fetched.ts";
import { describeSource } from "../sources/source.ts";
import type { Item } from "../verify.ts";
import { readContents, type SourceContents } from "./contents.ts";
import type { State } from "./state.ts";

export interface Goal {
  /** `add` and `upgrade` pin it anew, `restore` leaves the lock as it is, and `remove` takes it out. */
  action: "add" | "upgrade" | "restore" | "remove";
  /** Its id is the source's name. */
  incoming: IncomingBundle;
  /** The lock's entry. Of a new pin, `files` and `refused` are still those of the old one. */
  entry?: LockedSource;
  contents?: SourceContents;
}

/** What a sync has to do for a source. `tidy` needs nothing of it: it removes files, or puts back a mode. */
export type Work = "upgrade" | "restore" | "tidy" | "remove";

export function pinGoal(
  host: Host,
  action: "add" | "upgrade",
  name: string,
  { source, pin }: FetchedSource,
  contents: SourceContents,
  earlier: Partial<LockedSource>,
): Goal {
  const entry = {
    files: {},
    ...earlier,
    source: source.location,
    ref: source.ref,
    commit: pin.commit,
    digest: pin.digest,
    version: contents.incoming.version,
    signers: contents.signers,
    signatureRequired: requiredSigners(host, "project").length > 0 || undefined,
  };
  return { action, incoming: { ...contents.incoming, bundleId: name }, entry, contents };
}

export function removalGoal(name: string): Goal {
  return { action: "remove", incoming: { bundleId: name, sourceScope: "project", items: [] } };
}

function restoreGoal(name: string, entry: LockedSource, items: readonly Item[], folder?: string): Goal {
  const incoming = { bundleId: name, sourceScope: "project", version: entry.version, items, folder } as const;
  return { action: "restore", entry, incoming };
}

/** The file as it is in the store, where git may have converted its line ends. */
export function itemOnDisk({ path, kind, locked, onDisk }: PinnedFile): Item {
  const { bytes, sha256 } = onDisk!;
  const executable = locked.mode === "755" || undefined;
  return { path, kind, scope: "project", bytes, sha256, executable };
}

/** Refuses a lock that says anything else of the source than the source does. */
async function restoreFromSource(
  host: Host,
  name: string,
  entry: LockedSource,
  fetched: FetchedSource,
): Promise<Goal> {
  const { incoming, signers } = await readContents(host, fetched, entry.include);
  const pinned = new Map(Object.entries(entry.files));
  const units = new Set([...pinned.keys()].map(unitKey));
  const items = incoming.items.filter(({ path }) => units.has(unitKey(path)));
  const differing = new Set(pinned.keys());
  for (const item of items) {
    if (isSameFile(await toLockedFile(item), pinned.get(item.path))) differing.delete(item.path);
    else differing.add(item.path);
  }
  if (incoming.version !== entry.version) differing.add("its version");
  if (String(signers) !== String(entry.signers)) differing.add("its signers");
  if (differing.size === 0) return restoreGoal(name, entry, items, incoming.folder);
  const [first, ...others] = differing;
  const upgrade = `keryx sync --upgrade ${shellQuote(name)}`;
  throw new Refusal(
    "lock-mismatch",
    `${LOCK_FILE} and the pinned state of ${describeSource(fetched.source)} disagree on ${first}` +
      (others.length > 0 ? ` and ${others.length} more` : ""),
    `See who changed the lock and restore it from git, or pin the source again with \`${upgrade}\`.`,
    LOCK_FILE,
  );
}

/** Tries every source, so that a person hears of all the faults at once. */
export async function toGoals(
  host: Host,
  { lock, files }: State,
  works: ReadonlyMap<string, Work>,
  read: (name: string) => Promise<FetchedSource>,
): Promise<Goal[]> {
  const toGoal = async (name: string, work: Work) => {
    if (work === "remove") return removalGoal(name);
    const entry = lock.sources.get(name)!;
    const own = files.filter((file) => file.name === name);
    if (work === "tidy") return restoreGoal(name, entry, own.map(itemOnDisk));
    const fetched = await read(name);
    if (work === "restore") return restoreFromSource(host, name, entry, fetched);
    return pinGoal(host, "upgrade", name, fetched, await readContents(host, fetched, entry.include), entry);
  };
  const results = await Promise.allSettled([...works].map(([name, work]) => toGoal(name, work)));
  const refusals = results.flatMap((result) => result.status === "rejected" ? toRefusals(result.reason) : []);
  if (refusals.length > 0) throw new Refusals(refusals);
  return results.flatMap((result) => result.status === "fulfilled" ? result.value : []);
}

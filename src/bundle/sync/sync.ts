// Makes the store match the lock, and moves pins.
import type { Refusal } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { fold } from "../format/paths.ts";
import { conflictRefusal } from "../install/conflicts.ts";
import type { LedgerEntry } from "../install/ledger.ts";
import { type LockedSource, requirePinned } from "../lock/lock.ts";
import type { FetchedSource } from "../sources/fetched.ts";
import { pinId } from "../sources/source.ts";
import type { SyncResult } from "./apply.ts";
import { findMissingSigners, findSignerFault, findUnpinnedFiles } from "./drift.ts";
import type { Work } from "./goal.ts";
import { type State, type SyncOptions, withState } from "./state.ts";

export interface SyncRequest extends SyncOptions {
  /** The sources whose pins move. Empty means all. */
  upgrade?: readonly string[];
  /** Compares every source with the lock, also if the store needs nothing of it. */
  verify?: boolean;
  /** Without it, a sync that needs a source only says which. */
  read?(name: string): Promise<FetchedSource>;
}

function findWork({ files, ledger }: State, name: string, source: LockedSource): Work | undefined {
  const own = files.filter((file) => file.name === name);
  const entries = [...ledger.entries].filter(([, { bundleId, pin }]) => pin && bundleId === name);
  const hasOlderLesson = entries.some(([, { kind, path, pin }]) =>
    kind === "learned-pattern" && path in source.files && pin !== pinId(source)
  );
  if (hasOlderLesson || own.some(({ state }) => state === "missing" || state === "edited")) return "restore";
  const pinned = new Set(own.map(({ path }) => fold(path)));
  const isUntidy = own.some(({ state }) => state === "not-executable") ||
    entries.some(([key]) => !pinned.has(key));
  return isUntidy ? "tidy" : undefined;
}

/** These are known without the source, so they are named before any fetch. */
function findConflicts({ files, ledger }: State, name: string, force: readonly string[]): Refusal[] {
  return files.filter(({ name: owner, path, state, onDisk }) =>
    owner === name && state === "edited" && onDisk && !force.includes(path.normalize("NFC")) &&
    ledger.entries.get(fold(path))?.sha256 !== onDisk.sha256
  ).map(({ path }) => conflictRefusal(path, "user-modified"));
}

/** Records each forced file that was added to a pinned skill as its source's, so that the plan removes it. */
function withForcedAdditions(host: Host, state: State, force: readonly string[]): State {
  const entries = new Map<string, LedgerEntry>(state.ledger.entries);
  for (const [bundleId, source] of force.length > 0 ? state.lock.sources : []) {
    for (const path of findUnpinnedFiles(host, Object.keys(source.files))) {
      if (!force.includes(path.normalize("NFC")) || entries.has(fold(path))) continue;
      const appliedAt = host.now().toISOString();
      entries.set(fold(path), {
        bundleId,
        path,
        kind: "skill",
        sha256: sha256(""),
        appliedAt,
        pin: pinId(source),
      });
    }
  }
  return { ...state, ledger: { ...state.ledger, entries } };
}

/** All the sources change together, or none does. */
export function syncSources(host: Host, request: SyncRequest): Promise<SyncResult | { needs: string[] }> {
  const { upgrade, force } = request;
  return withState(host, request, async (found) => {
    requirePinned(found.lock, upgrade ?? []);
    const state = withForcedAdditions(host, found, force);
    const { sources } = state.lock;
    const refusals: Refusal[] = [];
    const works = new Map<string, Work>();
    // A lock that is absent altogether, as on an older branch, retires nothing.
    for (const { pin, bundleId } of state.lock.exists ? state.ledger.entries.values() : []) {
      if (pin && !sources.has(bundleId)) works.set(bundleId, "remove");
    }
    for (const [name, source] of sources) {
      const moves = upgrade?.length === 0 || upgrade?.includes(name);
      const work = moves ? "upgrade" : request.verify ? "restore" : findWork(state, name, source);
      if (work) works.set(name, work);
      const fault = moves
        ? findMissingSigners(host, name, source)
        : await findSignerFault(host, name, source);
      // An upgrade may drop the edited file, which then stays.
      refusals.push(...fault ? [fault] : [], ...moves ? [] : findConflicts(state, name, force));
    }
    if (refusals.length > 0) return { changed: [], sources, refusals };

    const needs = [...works].flatMap(([name, work]) => work === "upgrade" || work === "restore" ? name : []);
    if (needs.length > 0 && !request.read) return { needs };
    if (works.size + force.length === 0) {
      await state.commit("the sync", [], state.ledger.entries, sources);
      return { changed: [], sources, refusals };
    }
    // Loaded only now, since the plan and the audit take longer to load than a sync with nothing to do.
    const [{ toGoals }, { applyGoals }] = await Promise.all([import("./goal.ts"), import("./apply.ts")]);
    return applyGoals(host, state, await toGoals(host, state, works, request.read!), request, "the sync");
  });
}

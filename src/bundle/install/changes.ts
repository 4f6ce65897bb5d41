// Turns a plan into the changes for the journal. Pure.
import type { Change } from "../../store/journal.ts";
import { PRIVATE } from "../../store/system.ts";
import { fold } from "../format/paths.ts";
import type { LedgerEntry } from "./ledger.ts";
import { isWritten, type Plan, type Step } from "./plan.ts";

export function isPersonalMemory({ targetScope }: Plan, { item }: Step): boolean {
  return targetScope === "user" && item.kind === "memory-entry";
}

/** A replaced file keeps who may read it. Whoever may read an executable may run it. */
function chooseMode({ item, target }: Step, forNewFile = 0o666): number {
  const base = (target.file?.mode ?? forNewFile) & 0o666;
  return item.executable ? base | (base & 0o444) >> 2 : base;
}

function fileChange(plan: Plan, step: Step): Change {
  const { mode, dirMode } = isPersonalMemory(plan, step) ? PRIVATE : {} as typeof PRIVATE;
  const { item: { bytes, sha256 }, target } = step;
  return {
    path: target.path,
    before: target.file?.sha256 ?? null,
    bytes,
    sha256,
    mode: chooseMode(step, mode),
    dirMode,
  };
}

function isRecorded({ incoming }: Plan, step: Step): boolean {
  if (isWritten(step)) return true;
  // Equal bytes do not make a file ours: claimed, it would be deleted by this bundle's uninstall. Only a
  // record that is ours already is brought up to date.
  const { item, target, inLedger } = step;
  return inLedger?.bundleId === incoming.bundleId && target.file?.sha256 === item.sha256 &&
    (inLedger.sha256 !== item.sha256 || inLedger.adoptedFrom !== item.adoptedFrom);
}

/** The ledger's entries afterwards: the plan's own map, if none changes. */
export function planEntries(plan: Plan, now: Date): ReadonlyMap<string, LedgerEntry> {
  const { bundleId, sourceProject, version } = plan.incoming;
  const recorded = plan.steps.filter((step) => isRecorded(plan, step));
  const gone = plan.dropped.filter(({ action }) => action === "remove" || action === "forget");
  const outdated = [...plan.ledger.entries]
    .filter(([, entry]) => entry.bundleId === bundleId && entry.version !== version);
  if (recorded.length + gone.length + outdated.length === 0) return plan.ledger.entries;
  const appliedAt = now.toISOString();
  const entries = new Map<string, LedgerEntry>(plan.ledger.entries);
  for (const [key, entry] of outdated) entries.set(key, { ...entry, version });
  for (const { entry } of gone) entries.delete(fold(entry.path));
  for (const { item: { sha256, kind, executable, adoptedFrom }, target: { path }, inLedger } of recorded) {
    const unknownFields = inLedger?.bundleId === bundleId ? inLedger : {};
    entries.set(fold(path), {
      ...unknownFields,
      // Only the public implementation writes this, and it describes the earlier content.
      contentDigest: undefined,
      bundleId,
      sha256,
      kind,
      appliedAt,
      path,
      executable,
      sourceProject,
      version,
      adoptedFrom,
    });
  }
  return entries;
}

export function planFileChanges(plan: Plan): Change[] {
  return [
    ...plan.dropped.flatMap(({ action, path, sha256 }) =>
      action === "remove" && sha256 ? { path, before: sha256, bytes: null } : []
    ),
    ...plan.steps.filter(isWritten).map((step) => fileChange(plan, step)),
  ];
}

/** The files and then the ledger. Empty if the store already is as the plan wants it. */
export function planToChanges(plan: Plan, now: Date): Change[] {
  const entries = planEntries(plan, now);
  return entries === plan.ledger.entries ? [] : [...planFileChanges(plan), plan.ledger.replacedBy(entries)];
}

import { dirname, join } from "pathe";
import { Refusal, Refusals, toRefusals } from "../refusal.ts";
import { sha256 } from "../store/digest.ts";
import type { Host, Store } from "../store/host.ts";
import { type Commit, withJournal } from "../store/journal.ts";
import { JOURNAL_FILE } from "../store/journal_record.ts";
import type { UndoResult } from "../store/journal_undo.ts";
import { ledgerPath, sharedCopiesPath } from "../store/layout.ts";
import { recordText } from "../store/records.ts";
import { displayPath, ownsMeta } from "../store/roots.ts";
import { replacingRows } from "../store/trust.ts";
import { encode, sortedByKey } from "../text/strings.ts";
import { excludePath, privateNames, updateExcludes } from "./exclude.ts";
import type { Change } from "./files/changes.ts";
import { integrationsJournal, RECOVERY_HINT, stepPath } from "./journal.ts";
import { type Ledger, readUnmergedSides } from "./ledger.ts";
import { InstallPlan, type KeptFile, type Sources } from "./plan.ts";
import { joinLedgers, ledgerRows } from "./ledger_rows.ts";

export interface FileChange {
  path: string;
  action: "create" | "update" | "remove";
}

export interface Outcome {
  dryRun: boolean;
  changes: FileChange[];
  kept: KeptFile[];
  notes: string[];
}

/** Moves the shared copies out of this machine's ledger, into the file that the team commits. */
function saveSharedCopies({ host, ledger, stored, files }: InstallPlan, dryRun: boolean): void {
  const { roots, system } = host;
  if (!ownsMeta(roots)) return;
  const before = stored.shared?.copies ?? {};
  const mayWrite = dryRun || system.allows(sharedCopiesPath(roots), "write");
  // A teammate's clone has no entry for a shared surface, so there only the list says which folders are the team's.
  const folders = new Set(mayWrite ? Object.values(before).map(({ unit }) => dirname(unit)) : []);
  for (const { scope, path } of ledger.installs) if (scope !== "shared") folders.delete(path);
  for (const { scope, path } of ledger.installs) if (scope === "shared") folders.add(path);
  const shared = Object.entries(ledger.copies)
    .filter(([name, { personal, unit }]) => !personal && (name in before || folders.has(dirname(unit))));
  for (const [name] of shared) delete ledger.copies[name];
  const isSame = shared.length === Object.keys(before).length &&
    shared.every(([name, copy]) => before[name]?.sha256 === copy.sha256);
  if (isSame && !(mayWrite && readUnmergedSides(host))) return;
  const record = { schemaVersion: 1, ...stored.shared, copies: sortedByKey(shared) };
  files.setBytes(sharedCopiesPath(roots), shared.length > 0 ? encode(recordText(record)) : undefined);
}

export function listChanges({ files, host: { roots } }: InstallPlan): FileChange[] {
  return files.list().map(({ path, before, after }) => (
    { path: displayPath(roots, path), action: !before ? "create" : after ? "update" : "remove" }
  ));
}

export function ledgerBytes(ledger: Ledger): Uint8Array | undefined {
  const isEmpty = ledger.installs.length + Object.keys({ ...ledger.copies, ...ledger.blanks }).length === 0;
  return isEmpty ? undefined : encode(recordText(ledger));
}

async function write(plan: InstallPlan, commit: Commit): Promise<void> {
  const { files, host, stored } = plan;
  const { roots } = host;
  const [before, after] = [ledgerRows(roots, stored.ledger), ledgerRows(roots, plan.ledger)];
  if (before.join() !== after.join()) {
    files.setBytes(ledgerPath(roots), ledgerBytes(joinLedgers(plan.ledger, stored.untrusted)));
  }
  // git's exclude list changes after files go and before they come, so that `git add` never finds a private one.
  const rank = ({ path, after }: Change) => !after ? 0 : path === excludePath(plan) ? 1 : 2;
  const changes = files.list().sort((a, b) => rank(a) - rank(b)).map(({ path, before, after, mode }) => (
    { path: stepPath(roots, path), before: before ? sha256(before) : null, bytes: after ?? null, mode }
  ));
  const run = () => commit("the change to your clients' files", changes);
  await replacingRows(host, "integrations", before, after, run).catch((error) => {
    // These commands report the cause first, and have their own name for a file that a client saved meanwhile.
    const causes = toRefusals(error).toReversed().map((it) =>
      it.reason === "target-changed" ? new Refusal("changed-meanwhile", it.message, it.hint, it.path) : it
    );
    throw new Refusals(causes);
  });
}

function recoveryNotes({ roots }: Host, { what, kept }: UndoResult): string[] {
  const name = (path: string) => displayPath(roots, integrationsJournal(roots).resolve(path));
  return [
    `Undid ${what}, which was interrupted.`,
    ...kept.flatMap(({ path, earlier }) =>
      earlier
        ? [`${name(path)} has changed since. Its earlier content is in ${displayPath(roots, earlier)}`]
        : []
    ),
  ];
}

/** For commands that do not recover, and must not judge files that hold half a change. */
export function findPendingChange({ system, roots }: Store): Refusal | undefined {
  if (!system.exists(join(integrationsJournal(roots).folder, JOURNAL_FILE))) return undefined;
  const message = "A change to your clients' files was interrupted, or is still under way";
  return new Refusal("recovery-pending", message, RECOVERY_HINT);
}

/** Makes a plan, brings git's exclude list and the ledger in line with it, and writes all of it or nothing. */
export async function applyPlan<T>(
  host: Host,
  sources: Sources,
  dryRun: boolean,
  fill: (plan: InstallPlan) => T,
): Promise<T & Outcome> {
  const { system, roots } = host;
  const run = async (commit?: Commit, undone?: UndoResult): Promise<T & Outcome> => {
    const plan = new InstallPlan(host, sources);
    const former = plan.fork().ledger;
    const result = fill(plan);
    updateExcludes(plan, [...privateNames(former), ...plan.released]);
    saveSharedCopies(plan, dryRun);
    const changes = listChanges(plan);
    if (commit) await write(plan, commit);
    if (ledgerRows(roots, plan.stored.untrusted).length > 0) {
      const name = displayPath(roots, ledgerPath(roots));
      plan.notes.add(`${name} lists installs that you did not make in this folder. See \`keryx trust\`.`);
    }
    const notes = [...undone ? recoveryNotes(host, undone) : [], ...plan.notes];
    return { dryRun, ...result, changes, kept: [...plan.kept.values()], notes };
  };
  if (!dryRun) return await withJournal(system, integrationsJournal(roots, host.found), run);
  const pending = findPendingChange(host);
  if (pending) throw pending;
  return run();
}

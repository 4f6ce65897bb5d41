// `sync --check`: what differs from the lock, found with no network and no write.
import { join, relative, resolve } from "pathe";
import { requireNoPendingJournal } from "../../bundle/install/change_store.ts";
import { readPinnedFiles } from "../../bundle/install/pinned.ts";
import { readLock } from "../../bundle/lock/lock.ts";
import { findFileDrift, findSignerFault } from "../../bundle/sync/drift.ts";
import { integrationsJournal } from "../../integrations/journal.ts";
import type { CopyDrift } from "../../integrations/shared_drift.ts";
import { Refusal, toRefusals } from "../../refusal.ts";
import { toSarif } from "../../security/audit/sarif.ts";
import { LOCK_FILE, lockPath, sharedCopiesPath } from "../../store/layout.ts";
import { displayPath } from "../../store/roots.ts";
import { count, shellQuote } from "../../text/strings.ts";
import { printJson, printRefusals } from "../bundle/report.ts";
import type { Context } from "../command.ts";

function copyRefusal(path: string, drift: CopyDrift): Refusal {
  const sync = "Run `keryx sync`, and commit what it changes.";
  const [what, hint] = {
    edited: ["was edited", `Undo the edit with \`keryx sync --force ${shellQuote(path)}\`.`],
    added: ["is no part of its skill", "Delete it, or move it away."],
    missing: ["is missing", sync],
    stale: ["does not match the store", sync],
    "not-executable": ["has lost its executable bit", sync],
  }[drift];
  return new Refusal(`copy-${drift}`, `The shared client file ${path} ${what}`, hint!, path);
}

/** Each refusal's path is in the project. */
async function findDrift(context: Context) {
  const { roots } = context;
  requireNoPendingJournal(context, "project");
  if (context.system.exists(integrationsJournal(roots).folder)) {
    const message = "A change to your clients' files was interrupted, or is still under way";
    throw new Refusal("recovery-pending", message, "Run `keryx sync`, then try again.");
  }
  const { exists, sources } = await readLock(context);
  // Else deleting the lock would pass the check.
  if (!exists) {
    const hint = "Restore it from git, or pin a source with `keryx add`.";
    throw new Refusal("lock-not-found", `There is no .metaproject/${LOCK_FILE}`, hint);
  }
  const files = await readPinnedFiles(context, sources);
  const inStore = findFileDrift(context, files);
  const signers = await Promise.all(
    [...sources].map(([name, source]) => findSignerFault(context, name, source)),
  );
  const own = [...signers.filter((fault) => fault !== undefined), ...inStore]
    .map((refusal) => refusal.with({ path: displayPath(roots, join(roots.meta, refusal.path!)) }));
  const inCopies = context.system.exists(sharedCopiesPath(roots))
    ? (await import("../../integrations/shared_drift.ts")).findSharedCopyDrift(context)
    : [];
  // A copy is stale as soon as its source in the store has drifted, which is named already.
  const copies = [...inCopies].filter(([, drift]) => drift !== "stale" || inStore.length === 0);
  return {
    sources: sources.size,
    files: files.length,
    refusals: [...own, ...copies.map((copy) => copyRefusal(...copy))],
  };
}

/** Prints a log also for a lock that cannot be read, so that a CI job always has one to upload. */
async function checkAsSarif(context: Context): Promise<number> {
  const { roots, out } = context;
  const inLock = (error: unknown) =>
    toRefusals(error).map((refusal) => refusal.with({ path: lockPath(roots) }));
  const refusals = await findDrift(context).then(({ refusals }) => refusals, inLock);
  const faults = refusals.map(({ reason, message, hint, path }) => ({
    reason,
    message: `${message}. ${hint}`,
    // Code scanning knows a file by its path in the repository.
    path: relative(roots.git?.root ?? roots.project, resolve(roots.project, path!)),
  }));
  out.json(toSarif({ findings: [], unscanned: [] }, faults));
  return printRefusals(out, refusals);
}

export async function check(
  { sarif, json }: { sarif: boolean; json: boolean },
  context: Context,
): Promise<number> {
  if (sarif) return checkAsSarif(context);
  const { out } = context;
  const result = await findDrift(context);
  if (json) return printJson(out, result);
  if (result.refusals.length === 0) {
    out.line(
      `Everything matches the lock: ${count(result.files, "file")} of ${count(result.sources, "source")}.`,
    );
  }
  return printRefusals(out, result.refusals);
}

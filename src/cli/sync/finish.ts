// What `add`, `sync` and `remove` do once the store is settled. Its parts load on demand, since most syncs need none.
import type { SyncResult } from "../../bundle/sync/apply.ts";
import { findUnpinnedFiles } from "../../bundle/sync/drift.ts";
import { ledgerDir, LOCK_FILE } from "../../store/layout.ts";
import { count, shellQuote } from "../../text/strings.ts";
import { printJson, printRefusals, printWarnings } from "../bundle/report.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";
import type { Refreshed } from "./clients.ts";
import type { Options } from "./options.ts";

/** More would push what the skills can do off the screen. */
const MAX_CLIENT_LINES = 12;

function describeAdded(path: string): string {
  return `${path} is in a pinned skill but not in the lock, which fails \`keryx sync --check\`; ` +
    `move it away, or delete it with \`keryx sync --force ${shellQuote(path)}\``;
}

/** `isSync`: the command answers for every source and copy, and not only for its own. */
export async function finish(
  context: Context,
  result: SyncResult,
  options: Options,
  isSync = false,
): Promise<number> {
  const { out, system, roots } = context;
  const { dryRun = false, json, overwrite } = options;
  const report = result.changed.length + result.refusals.length > 0 ? await import("./report.ts") : undefined;
  if (result.refusals.length > 0) return report!.reportNothingWritten(out, result, options);
  const sources = await Promise.all(result.changed.map((source) => report!.reportSource(source)));
  const { clients, refusals }: Refreshed = system.allows(ledgerDir(roots), "write")
    ? await (await import("./clients.ts")).refreshClients(context, overwrite, isSync)
    : { refusals: [] };
  const pinned = [...result.sources.values()].flatMap(({ files }) => Object.keys(files));
  const warnings = dryRun ? [] : findUnpinnedFiles(context, pinned).map(describeAdded);
  if (json) return printJson(out, { dryRun, sources, clients, warnings, refusals });

  for (const [at, source] of sources.entries()) {
    await report!.printSource(out, result.changed[at]!, source, dryRun);
  }
  const total = `${count(pinned.length, "file")} of ${count(result.sources.size, "source")}`;
  if (isSync && result.sources.size === 0) {
    out.line("No source is pinned. Add one with `keryx add <source>`.");
  } else if (isSync && !(dryRun && sources.length > 0)) out.line(`The store matches the lock: ${total}.`);
  if (options.verify && result.sources.size > 0) out.line("Every source at its pin matches the lock.");
  if (clients?.changes.length) out.line("Your clients:");
  // The notes are about the files' content, and would be the same at every sync.
  const notes = clients?.changes.length ? clients.notes : [];
  if (clients) printOutcome(out, { ...clients, notes }, MAX_CLIENT_LINES);
  printWarnings(out, warnings);
  if (!dryRun && result.changed.some(({ before, after }) => after && !before)) {
    out.note(`Commit .metaproject/ with its ${LOCK_FILE}, and every clone has the same files.`);
  }
  if (options.merge && !dryRun) out.note("To finish the merge, `git add` the files that had a conflict.");
  if (dryRun) out.line("A dry run: nothing was written.");
  else if (!clients?.surfaces.length && refusals.length === 0 && pinned.length > 0) {
    out.note(
      "No client gets these files yet. Connect one with `keryx integrations install --runtime <client>`.",
    );
  }
  return printRefusals(out, refusals);
}

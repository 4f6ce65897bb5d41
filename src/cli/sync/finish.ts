// What `add`, `sync` and `remove` do once the store is settled: bring the clients up to date, and report.
import { integrationSources } from "../../app/integration_sources.ts";
import { areSkippable } from "../../bundle/install/skip_refused.ts";
import type { SyncResult } from "../../bundle/sync/apply.ts";
import { findUnpinnedFiles } from "../../bundle/sync/drift.ts";
import type { SyncOptions } from "../../bundle/sync/state.ts";
import { refreshSurfaces } from "../../integrations/install.ts";
import { ownCopies, readSharedCopies } from "../../integrations/ledger.ts";
import { Refusal, toRefusals } from "../../refusal.ts";
import { count, shellQuote } from "../../text/strings.ts";
import { SKIP_HINT } from "../bundle/plan_report.ts";
import { printJson, printRefusals, printWarnings, refuse } from "../bundle/report.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";
import { KNOWLEDGE } from "./grants.ts";
import { printSource, reportSource } from "./report.ts";

export interface SharedInput extends SyncOptions {
  json: boolean;
}

interface Options extends SharedInput {
  /** The edited client copies to overwrite, by path in the project. */
  overwrite: string[];
  /** A sync answers for every source and copy; `add` and `remove` only for their own. */
  isSync?: boolean;
}

/** Sorts the `--force` paths into the store's, however they are written, and the clients'. */
export function toOptions<Input extends SharedInput>(input: Input, context: Context) {
  const { force: given, ...rest } = input;
  const isCopy = given.length > 0 ? ownCopies(context) : () => false;
  const paths = given.map((path) => path.normalize("NFC").replace(/^\.\//, ""));
  const { overwrite = [], force = [] } = Object.groupBy(
    paths,
    (path) => isCopy(`${context.roots.project}/${path}`) ? "overwrite" : "force",
  );
  const inStore = force.map((path) => path.replace(/^(project:|\.metaproject\/)/, ""));
  return { ...rest, force: inStore, overwrite, progress: context.out.progress };
}

function refuseAll(
  { out }: Context,
  { changed, refusals }: SyncResult,
  { json, skipRefused }: Options,
): number {
  const offersSkip = !skipRefused && refusals.every(({ reason }) => reason !== "unresolved-conflict") &&
    changed.some(({ goal, outcome }) => goal.contents && areSkippable(goal.incoming, outcome.refusals));
  const ending = offersSkip ? SKIP_HINT : "Nothing was written.";
  if (json) {
    return refuse(
      out,
      refusals.map((it) => new Refusal(it.reason, it.message, `${it.hint}\n${ending}`, it.path)),
      true,
    );
  }
  printRefusals(out, refusals);
  out.note(ending);
  return 1;
}

/** The store has changed whatever happens here, so a failure is reported beside that. */
async function refreshClients(context: Context, { overwrite, isSync }: Options) {
  try {
    const { problems, ...report } = await refreshSurfaces(context, integrationSources(context), {
      ...KNOWLEDGE,
      overwrite,
    });
    const shared = isSync && report.kept.length > 0 && readSharedCopies(context)?.copies || {};
    const conflicts = report.kept.filter(({ path, reason }) => reason === "user-modified" && path in shared)
      .map(({ path }) =>
        new Refusal(
          "unresolved-conflict",
          `The shared client file ${path} was edited after keryx wrote it (user-modified)`,
          `To replace your version, add --force ${shellQuote(path)}`,
          path,
        )
      );
    return { report, refusals: [...problems, ...conflicts] };
  } catch (error) {
    return { refusals: toRefusals(error) };
  }
}

export async function finish(context: Context, result: SyncResult, options: Options): Promise<number> {
  const { out } = context;
  const { dryRun = false, isSync } = options;
  if (result.refusals.length > 0) return refuseAll(context, result, options);
  const sources = await Promise.all(result.changed.map(reportSource));
  const { report: clients, refusals } = dryRun
    ? { report: undefined, refusals: [] }
    : await refreshClients(context, options);
  const pinned = [...result.sources.values()].flatMap(({ files }) => Object.keys(files));
  const warnings = (dryRun ? [] : findUnpinnedFiles(context, pinned)).map((path) =>
    `${path} is in a pinned skill but not in the lock, which fails \`keryx sync --check\`; ` +
    `move it away, or delete it with \`keryx sync --force ${shellQuote(path)}\``
  );
  if (options.json) return printJson(out, { dryRun, sources, clients, warnings, refusals });

  for (const [at, source] of sources.entries()) await printSource(out, result.changed[at]!, source, dryRun);
  if (isSync && result.sources.size === 0) {
    out.line("No source is pinned. Add one with `keryx add <source>`.");
  } else if (isSync && refusals.length === 0) {
    const state = dryRun && sources.length > 0 ? "would match" : "matches";
    out.line(
      `The store ${state} the lock: ${count(pinned.length, "file")} of ${
        count(result.sources.size, "source")
      }.`,
    );
  }
  if (clients?.changes.length) out.line("Your clients:");
  if (clients) printOutcome(out, clients);
  printWarnings(out, warnings);
  if (dryRun) out.line("A dry run: nothing was written.");
  else if (clients?.surfaces.length === 0 && pinned.length > 0) {
    out.note(
      "No client gets these files yet. Connect one with `keryx integrations install --runtime <client>`.",
    );
  }
  return printRefusals(out, refusals);
}

import { joinStore } from "../../app/join_store.ts";
import { refreshSurfaces } from "../../integrations/install.ts";
import { renewIgnoreFiles } from "../../knowledge/ignore.ts";
import { Refusals } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";
import { integrationSources } from "../../app/integration_sources.ts";

export async function update(
  { dryRun, json }: { dryRun: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const { out } = context;
  const ignores = renewIgnoreFiles(context, { dryRun });
  const { problems, ...refreshed } = await refreshSurfaces(context, integrationSources(context), { dryRun });
  const joinedStore = await joinStore(context, { dryRun });
  const report = { ...refreshed, changes: [...ignores, ...refreshed.changes], joinedStore };
  const ok = problems.length === 0;
  if (json) out.json({ ok, ...report, refusals: problems });
  else {
    if (joinedStore) {
      out.line(
        `${dryRun ? "Would move" : "Moved"} this worktree's data to ${joinedStore.to}, which all share.`,
      );
      for (const path of joinedStore.setAside) {
        out.line(`  Both had this file. One version is kept as ${path}`);
      }
    } else if (ok && report.changes.length === 0) out.line("Everything is up to date.");
    printOutcome(out, report);
    if (!ok) out.failure(new Refusals(problems), false);
  }
  return ok ? 0 : 1;
}

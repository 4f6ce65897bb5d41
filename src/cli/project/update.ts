import { joinStore } from "../../app/join_store.ts";
import { refreshSurfaces } from "../../integrations/install.ts";
import { refreshForUser } from "../../integrations/user_scope.ts";
import { renewIgnoreFiles } from "../../knowledge/ignore.ts";
import { indexWordings } from "../../learn/decisions/project_index.ts";
import { type MaskReport, maskStore } from "../../learn/mask_store.ts";
import { shortId } from "../../learn/records/find.ts";
import { Refusals } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";
import { integrationSources } from "../../app/integration_sources.ts";

function printMasked(out: Context["out"], { events, lessons, kept }: MaskReport, dryRun: boolean): void {
  if (events + lessons > 0) {
    const where = `${count(events, "stored event")} and ${count(lessons, "lesson")}`;
    out.line(`${dryRun ? "Would mask" : "Masked"} values that may be passwords in ${where}.`);
  }
  for (const { id, in: place } of kept) {
    out.line(
      place === "text"
        ? `The accepted text of ${
          shortId(id)
        } has a value that may be a password. If it is one, change that ` +
          `password, run \`keryx learn retire ${shortId(id)}\` and update again.`
        : `The id of ${
          shortId(id)
        } keeps part of a value that may be a password. If it is one, change that password.`,
    );
  }
}

async function updateProject(context: Context, dryRun: boolean) {
  const ignores = renewIgnoreFiles(context, { dryRun });
  const refreshed = await refreshSurfaces(context, integrationSources(context), { dryRun });
  const joinedStore = await joinStore(context, { dryRun });
  const masked = await maskStore(context, { dryRun });
  if (!dryRun) await indexWordings(context);
  return { ...refreshed, changes: [...ignores, ...refreshed.changes], joinedStore, masked };
}

export async function update(
  { dryRun, json }: { dryRun: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const { out } = context;
  const project = context.roots.initialised ? await updateProject(context, dryRun) : undefined;
  const user = await refreshForUser(context, dryRun);
  const { joinedStore, masked = { events: 0, lessons: 0, kept: [] } } = project ?? {};
  const parts = project ? [project, user] : [user];
  const problems = parts.flatMap((part) => part.problems);
  const report = {
    dryRun,
    surfaces: parts.flatMap((part) => part.surfaces),
    changes: parts.flatMap((part) => part.changes),
    kept: parts.flatMap((part) => part.kept),
    notes: parts.flatMap((part) => part.notes),
    joinedStore,
    masked,
  };
  const ok = problems.length === 0;
  if (json) out.json({ ok, ...report, refusals: problems });
  else {
    if (joinedStore) {
      out.line(
        `${dryRun ? "Would move" : "Moved"} this worktree's data to ${joinedStore.to}, which all share.`,
      );
      for (const path of joinedStore.setAside) {
        out.line(`  Both stores had this file. The version not taken is kept as ${path}`);
      }
    } else if (ok && report.changes.length + masked.events + masked.lessons === 0) {
      out.line("Everything is up to date.");
    }
    printMasked(out, masked, dryRun);
    printOutcome(out, report);
    if (!ok) out.failure(new Refusals(problems), false);
  }
  return ok ? 0 : 1;
}

import { integrationSources } from "../../app/integration_sources.ts";
import type { InstallScope } from "../../clients/client.ts";
import { findClient } from "../../clients/registry.ts";
import type { SurfaceEntry } from "../../integrations/inspect.ts";
import { installSurfaces, type Report, uninstallSurfaces } from "../../integrations/install.ts";
import { DEFAULT_SURFACES, type SelectionFlags, toSelection } from "../../integrations/selection.ts";
import { DEFAULT_USER_SURFACES } from "../../integrations/user_access.ts";
import { installForUser, uninstallForUser } from "../../integrations/user_scope.ts";
import { userLedgerPath } from "../../store/layout.ts";
import { bold, columns, dim, type Output } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "./report.ts";

interface Input extends SelectionFlags {
  scope: InstallScope | undefined;
  dryRun: boolean;
  json: boolean;
}

const surfaceNames = (entries: SurfaceEntry[]) =>
  [...new Set(entries.map(({ surface }) => surface))].join(", ");

function print(out: Output, report: Report, json: boolean, nothing: string): void {
  if (json) return out.json({ ok: true, ...report });
  const byClient = Map.groupBy(report.surfaces, ({ runtime, scope, confidence }) => {
    const traits = confidence === "verified" ? scope : `${scope}, ${confidence}`;
    return `${bold(findClient(runtime)?.name ?? runtime)} ${dim(`(${traits})`)}`;
  });
  for (const [label, entries] of byClient) out.line(`${label}: ${surfaceNames(entries)}`);
  if (report.changes.length === 0) {
    out.line(report.surfaces.length > 0 ? "No file needed a change." : nothing);
  }
  printOutcome(out, report);
}

export async function install(input: Input, context: Context): Promise<void> {
  const { scope, dryRun, json } = input;
  const { out } = context;
  if (scope === "user") {
    const report = await installForUser(context, { ...toSelection(input, DEFAULT_USER_SURFACES), dryRun });
    print(out, report, json, "That client has no settings for all projects that keryx can use.");
    if (json || dryRun) return;
    const has = (name: string) => report.surfaces.some(({ surface }) => surface === name);
    if (has("lessons")) out.note("Your personal lessons now arrive in every folder.");
    if (has("observe")) out.note("Sessions are observed only in projects where you have run `keryx init`.");
    return;
  }
  const request = { ...toSelection(input, DEFAULT_SURFACES), scope, dryRun };
  const report = await installSurfaces(context, integrationSources(context), request);
  print(out, report, json, "Nothing to install.");
  if (input.surface.length === 0 && !json) {
    out.note("To add more: --surface observe,lessons,guard,rules-export,rules,agents");
  }
}

export async function uninstall(input: Input, context: Context): Promise<void> {
  const { scope, dryRun, json } = input;
  const { out } = context;
  const request = { ...toSelection(input), scope, dryRun };
  if (scope === "user") {
    return print(out, await uninstallForUser(context, request), json, "Nothing was installed.");
  }
  const report = await uninstallSurfaces(context, integrationSources(context), request);
  const remaining = Map.groupBy(report.remaining ?? [], ({ path }) => path);
  const nothing = remaining.size > 0 ? "Nothing of your own was installed." : "Nothing was installed.";
  print(out, report, json, nothing);
  if (json) return;
  if (remaining.size > 0) {
    const rows = [...remaining].map(([path, entries]) => [path, surfaceNames(entries)]);
    out.line(`\nThese are the team's, and stay:\n${columns(rows, "  ")}`);
  }
  if (scope === "local") out.note("Published lessons, .metaproject/ and ~/.keryx/ stay too.");
  if (context.found?.includes(userLedgerPath(context.roots))) {
    out.note("What you installed for all projects stays. To take it out, use --scope user.");
  }
}

import { integrationSources } from "../../app/integration_sources.ts";
import type { InstallScope } from "../../clients/client.ts";
import { findClient } from "../../clients/registry.ts";
import { installSurfaces, type Report, uninstallSurfaces } from "../../integrations/install.ts";
import { DEFAULT_SURFACES } from "../../integrations/selection.ts";
import { DEFAULT_USER_SURFACES } from "../../integrations/user_access.ts";
import { installForUser, uninstallForUser } from "../../integrations/user_scope.ts";
import { userLedgerPath } from "../../store/layout.ts";
import { bold, columns, dim, type Output } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "./report.ts";

interface Input {
  runtime: string[];
  surface: string[];
  scope: InstallScope | undefined;
  dryRun: boolean;
  json: boolean;
}

function print(out: Output, report: Report, json: boolean, nothing: string): void {
  if (json) return out.json({ ok: true, ...report });
  const byClient = Map.groupBy(report.surfaces, ({ runtime, scope, confidence }) => {
    const traits = confidence === "verified" ? scope : `${scope}, ${confidence}`;
    return `${bold(findClient(runtime)?.name ?? runtime)} ${dim(`(${traits})`)}`;
  });
  for (const [label, all] of byClient) {
    out.line(`${label}: ${[...new Set(all.map(({ surface }) => surface))].join(", ")}`);
  }
  if (report.changes.length === 0) {
    out.line(report.surfaces.length > 0 ? "No file needed a change." : nothing);
  }
  printOutcome(out, report);
}

export async function install(
  { runtime, surface, scope, dryRun, json }: Input,
  context: Context,
): Promise<void> {
  if (scope === "user") {
    const report = await installForUser(context, {
      runtimes: runtime,
      surfaces: surface.length > 0 ? surface : DEFAULT_USER_SURFACES,
      dryRun,
    });
    print(context.out, report, json, "That client has no settings for all projects that keryx can use.");
    if (json || report.surfaces.length === 0) return;
    return context.out.note(
      "Your personal lessons now arrive in every folder. Sessions are observed only in\nprojects where you have run `keryx init`.",
    );
  }
  const surfaces = surface.length > 0 ? surface : DEFAULT_SURFACES;
  const request = { runtimes: runtime, surfaces, scope, dryRun };
  const report = await installSurfaces(context, integrationSources(context), request);
  print(context.out, report, json, "Nothing to install.");
  if (surface.length === 0 && !json) {
    context.out.note("These are opt-in: --surface observe,lessons,guard,rules-export,rules,agents");
  }
}

export async function uninstall(
  { runtime, surface, scope, dryRun, json }: Input,
  context: Context,
): Promise<void> {
  const request = { runtimes: runtime, surfaces: surface, scope, dryRun };
  const { out } = context;
  if (scope === "user") {
    return print(out, await uninstallForUser(context, request), json, "Nothing was installed.");
  }
  const report = await uninstallSurfaces(context, integrationSources(context), request);
  print(
    out,
    report,
    json,
    report.remaining?.length ? "Nothing of your own was installed." : "Nothing was installed.",
  );
  if (json) return;
  if (report.remaining?.length) {
    const rows = [...Map.groupBy(report.remaining, ({ path }) => path)]
      .map(([path, all]) => [path, [...new Set(all.map(({ surface }) => surface))].join(", ")]);
    out.line(`\nThese are the team's, and stay:\n${columns(rows, "  ")}`);
  }
  if (scope === "local") out.note("Published lessons, .metaproject/ and ~/.keryx/ stay too.");
  if (context.found?.includes(userLedgerPath(context.roots))) {
    out.note("What you installed for all projects stays. To take it out, use --scope user.");
  }
}

import type { InstallScope } from "../../clients/client.ts";
import { findClient } from "../../clients/registry.ts";
import { DEFAULT_SURFACES } from "../../integrations/selection.ts";
import { installSurfaces, type Report, uninstallSurfaces } from "../../integrations/install.ts";
import type { Context } from "../command.ts";
import { bold, dim, type Output } from "../../terminal/output.ts";
import { printOutcome } from "./report.ts";
import { integrationSources } from "../../app/integration_sources.ts";

interface Input {
  runtime: string[];
  surface: string[];
  scope: InstallScope | undefined;
  dryRun: boolean;
  json: boolean;
}

function print(out: Output, report: Report, json: boolean, nothing: string): void {
  if (json) return out.json({ ok: true, ...report });
  const lines = new Map<string, string[]>();
  for (const { runtime, surface, scope, confidence } of report.surfaces) {
    const traits = confidence === "verified" ? scope : `${scope}, ${confidence}`;
    const label = `${bold(findClient(runtime)?.name ?? runtime)} ${dim(`(${traits})`)}`;
    lines.set(label, [...lines.get(label) ?? [], surface]);
  }
  for (const [label, surfaces] of lines) out.line(`${label}: ${surfaces.join(", ")}`);
  if (report.changes.length === 0) {
    out.line(report.surfaces.length > 0 ? "No file needed a change." : nothing);
  }
  printOutcome(out, report);
}

export async function install(
  { runtime, surface, scope, dryRun, json }: Input,
  context: Context,
): Promise<void> {
  const request = {
    runtimes: runtime,
    surfaces: surface.length > 0 ? surface : DEFAULT_SURFACES,
    scope,
    dryRun,
  };
  print(
    context.out,
    await installSurfaces(context, integrationSources(context), request),
    json,
    "Nothing to install.",
  );
  if (surface.length === 0 && !json) {
    context.out.note("These are opt-in: --surface observe,lessons,rules-export,agents");
  }
}

export async function uninstall(
  { runtime, surface, scope, dryRun, json }: Input,
  context: Context,
): Promise<void> {
  const request = { runtimes: runtime, surfaces: surface, scope, dryRun };
  print(
    context.out,
    await uninstallSurfaces(context, integrationSources(context), request),
    json,
    "Nothing was installed.",
  );
}

import { selectedClients } from "../integrations/selection.ts";
import type { Host } from "../store/host.ts";
import { type Refusal, Refusals, toRefusals } from "../refusal.ts";
import { integrationSources } from "./integration_sources.ts";

export interface Rendered {
  runtime: string;
  status: "rendered" | "failed";
  path?: string;
  refusals?: readonly Refusal[];
}

/**
 * After an import: installs the rule index for the named clients, or else refreshes it where there is one.
 * Each stands alone, since the import is done whatever happens here.
 */
export async function renderRules(host: Host, named: readonly string[]): Promise<Rendered[]> {
  const { installSurfaces, refreshSurfaces } = await import("../integrations/install.ts");
  const rendered: Rendered[] = [];
  for (const { id: runtime } of selectedClients(named)) {
    const request = { runtimes: [runtime], surfaces: ["rules-export"] };
    try {
      const report = named.length > 0
        ? { ...await installSurfaces(host, integrationSources(host), request), problems: [] }
        : await refreshSurfaces(host, integrationSources(host), request);
      if (report.problems.length > 0) throw new Refusals(report.problems);
      rendered.push(...report.surfaces.map(({ path }) => ({ runtime, status: "rendered" as const, path })));
    } catch (error) {
      const refusals = toRefusals(error);
      // Unless clients are named, the grant covers only the files that have an index.
      if (refusals[0]?.reason !== "outside-grant") rendered.push({ runtime, status: "failed", refusals });
    }
  }
  return rendered;
}

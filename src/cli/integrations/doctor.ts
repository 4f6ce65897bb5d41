import { checkIntegrations } from "../../integrations/checks.ts";
import type { Context } from "../command.ts";
import { reportFindings } from "../findings.ts";
import { integrationSources } from "../../app/integration_sources.ts";

export function doctor(
  input: { runtime: string[]; surface: string[]; json: boolean },
  context: Context,
): number {
  const selection = { runtimes: input.runtime, surfaces: input.surface };
  return reportFindings(
    context,
    checkIntegrations(context, integrationSources(context), selection),
    input.json,
  );
}

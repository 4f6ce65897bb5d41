import { integrationSources } from "../../app/integration_sources.ts";
import { checkIntegrations } from "../../integrations/checks.ts";
import { type SelectionFlags, toSelection } from "../../integrations/selection.ts";
import type { Context } from "../command.ts";
import { reportFindings } from "../findings.ts";

export function doctor(input: SelectionFlags & { json: boolean }, context: Context): number {
  const findings = checkIntegrations(context, integrationSources(context), toSelection(input));
  return reportFindings(context, findings, input.json);
}

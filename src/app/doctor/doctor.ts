import { checkIntegrations, type Finding } from "../../integrations/checks.ts";
import { toRefusals } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { META } from "../../store/roots.ts";
import { integrationSources } from "../integration_sources.ts";
import { type Check, refusalToFinding, warning } from "./check.ts";
import { anyRecord, OTHER_RECORDS, PROJECT_RECORDS } from "./records.ts";
import { SETUP } from "./setup.ts";

async function attempt(check: Check, host: Host): Promise<Finding[]> {
  try {
    return await check(host);
  } catch (cause) {
    return toRefusals(cause).map(refusalToFinding);
  }
}

/** A check that is stopped by a file reports that file, and the others still run. */
export async function runChecks(host: Host): Promise<Finding[]> {
  const findings = host.roots.initialised ? [] : [
    warning(
      "no-metaproject",
      `There is no ${META}/ folder here or above`,
      "Run `keryx init` in your project.",
    ),
  ];
  const clients: Check = (host) => checkIntegrations(host, integrationSources(host));
  for (
    const check of [
      ...host.roots.initialised ? [...SETUP, clients, ...PROJECT_RECORDS] : [clients],
      ...OTHER_RECORDS,
    ]
  ) {
    findings.push(...await attempt(check, host));
  }
  const others = (await attempt(anyRecord, host))
    .filter(({ path }) => !path || !findings.some(({ message }) => message.includes(path)));
  // Of two checks that say the same, the later counts: a file's own reader knows best how grave it is.
  return [...new Map([...findings, ...others].map((finding) => [finding.message, finding])).values()];
}

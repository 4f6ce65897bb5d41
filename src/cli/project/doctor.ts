import type { Finding } from "../../integrations/checks.ts";
import type { Host } from "../../store/host.ts";
import { refusalsOf } from "../../refusal.ts";
import { META } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { reportFindings } from "../findings.ts";
import { type Check, ofRefusal, warning } from "./checks/check.ts";
import { anyRecord, OTHER_RECORDS, PROJECT_RECORDS } from "./checks/records.ts";
import { SETUP } from "./checks/setup.ts";

async function attempt(check: Check, host: Host): Promise<Finding[]> {
  try {
    return await check(host);
  } catch (cause) {
    return refusalsOf(cause).map(ofRefusal);
  }
}

/** A check that is stopped by a file reports that file, and the others still run. */
async function runChecks(host: Host): Promise<Finding[]> {
  const findings = host.roots.initialised ? [] : [
    warning(
      "no-metaproject",
      `There is no ${META}/ folder here or above`,
      "Run `keryx init` in your project.",
    ),
  ];
  for (const check of [...host.roots.initialised ? [...SETUP, ...PROJECT_RECORDS] : [], ...OTHER_RECORDS]) {
    findings.push(...await attempt(check, host));
  }
  const others = (await attempt(anyRecord, host))
    .filter(({ path }) => !path || !findings.some(({ message }) => message.includes(path)));
  return [...new Map([...findings, ...others].map((finding) => [finding.message, finding])).values()];
}

export async function doctor({ json }: { json: boolean }, context: Context): Promise<number> {
  return reportFindings(context, await runChecks(context), json);
}

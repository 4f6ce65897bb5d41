// Which ranking is in force. Anything short of a whole, pinned, switched-on chain means the baseline.
import { parseLooseJson } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { isObject } from "../../text/strings.ts";
import { policyConfigPath } from "../../store/layout.ts";
import { checkChain } from "./chain.ts";
import { BASELINE, type Policy } from "./policy.ts";

export async function activePolicy(host: Host): Promise<Policy> {
  try {
    // A config that is switched off spares every read the check of the chain's artifacts.
    const { value } = parseLooseJson(host.system.readText(policyConfigPath(host.roots)) ?? "");
    if (!isObject(value) || value.enabled !== true || value.killSwitch !== false) return BASELINE;
  } catch {
    // `policy-readiness` says why the config cannot be reached.
    return BASELINE;
  }
  const { readiness, candidate } = await checkChain(host);
  return readiness.candidateWouldActivate && candidate ? candidate : BASELINE;
}

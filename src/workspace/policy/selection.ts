// Which ranking is in force. Anything short of a whole, pinned, switched-on chain means the baseline.
import * as z from "zod";
import { parseLooseJson, readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { policyConfigPath } from "../../store/layout.ts";
import { Settings } from "../../store/settings.ts";
import { openEditable } from "../../text/editable.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { isObject } from "../../text/strings.ts";
import { checkChain } from "./chain.ts";
import { BASELINE, type Policy } from "./policy.ts";

export async function activePolicy(host: Host): Promise<Policy> {
  try {
    // A config that is switched off spares every read the check of the chain's artifacts.
    const { value } = parseLooseJson(
      host.system.readText(policyConfigPath(host.roots), MAX_EDITED_FILE_BYTES) ?? "",
    );
    if (!isObject(value) || value.enabled !== true || value.killSwitch !== false) return BASELINE;
  } catch {
    // `policy-readiness` says why the config cannot be reached.
    return BASELINE;
  }
  const { readiness, candidate } = await checkChain(host);
  return readiness.candidateWouldActivate && candidate ? candidate : BASELINE;
}

const OFF = { enabled: false, killSwitch: true } as const;

/** Forces both switches off and keeps every other byte. False if there was nothing to change. */
export function rollBack({ system, roots }: Host): boolean {
  const path = policyConfigPath(roots);
  if (!readConfig(system, path, { schema: z.looseObject({}) })) return false;
  const file = openEditable(system.readBytes(path));
  const settings = new Settings(file.text, path);
  for (const [key, value] of Object.entries(OFF)) settings.set([key], value);
  if (settings.text === file.text) return false;
  system.write(path, file.toBytes(settings.text));
  return true;
}

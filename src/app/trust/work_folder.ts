// What waits for trust in the investigator's default work folder.
import { createProbeContext, type ProbeContext } from "../../probe/context.ts";
import { parseSettings } from "../../probe/settings.ts";
import { findUntrustedWork, findUntrustedWorkFiles } from "../../probe/untrusted.ts";
import type { Host } from "../../store/host.ts";
import type { Untrusted } from "../../store/trust.ts";

function openDefault(host: Host): ProbeContext {
  return createProbeContext(host, parseSettings({}, host.roots).settings, () => {});
}

export const findRecords = (host: Host): Untrusted[] => findUntrustedWork(openDefault(host));
export const findFiles = (host: Host): Untrusted[] => findUntrustedWorkFiles(openDefault(host));

import { type AuditFile, auditFiles, auditRefusals, type AuditReport } from "../security/audit.ts";
import { readBaseline } from "../security/audit/baseline.ts";
import { type Host, type Progress, withProgress } from "../store/host.ts";

export { auditRefusals };

/** Audits a bundle's files under the importing side's own allowances. `folder` is where they came from. */
export function auditItems(
  host: Host,
  items: readonly AuditFile[],
  progress?: Progress,
  folder?: string,
): Promise<AuditReport> {
  const files = withProgress(items, (at) => progress?.(`Auditing file ${at + 1} of ${items.length}`));
  return auditFiles(files, { surface: "imported-bundles", baseline: readBaseline(host, undefined, folder) });
}

import { auditAcceptedRecords } from "../../learn/decisions/audit.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { green, red, wrap } from "../../terminal/output.ts";

export function audit({ json }: { json: boolean }, context: Context): number {
  const { out } = context;
  const { accepted, findings } = auditAcceptedRecords(context);
  const ok = findings.length === 0;
  if (json) out.json({ ok, accepted, findings });
  else {
    for (const { id, scope, reason, message, hint } of findings) {
      out.line(`${red(reason)} in ${scope} scope\n  ${id}\n${wrap(`${message}. ${hint}`, "  ")}\n`);
    }
    const verdict = ok
      ? green("each backed by a decision on its text")
      : red(count(findings.length, "finding"));
    out.line(`${count(accepted, "accepted lesson")}: ${verdict}.`);
  }
  return ok ? 0 : 1;
}

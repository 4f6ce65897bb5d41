// The checks of `bundle verify`, apart from the ways of printing them.
import { findInadmissible } from "../../bundle/install/admit.ts";
import { openBundle } from "../../bundle/open.ts";
import { checkTrust, type SignatureReport } from "../../bundle/signing/trust.ts";
import { type Verification, verifyBundle } from "../../bundle/verify.ts";
import type { Refusal } from "../../refusal.ts";
import type { AuditReport } from "../../security/audit.ts";
import type { Context } from "../command.ts";
import { obstacleWarnings } from "./report.ts";

export interface BundleCheck extends Omit<Verification, "refusals"> {
  bundleId: string;
  version?: string;
  signature: SignatureReport;
  audit?: AuditReport;
  /** Damage, a signature that does not satisfy `--signers`, and with `--audit` what no import takes. */
  faults: Refusal[];
  /** The faults, and what fails the audit. */
  refusals: Refusal[];
  warnings: string[];
}

export async function checkBundle(
  input: { bundle: string; signers: string | undefined; audit: boolean },
  context: Context,
): Promise<BundleCheck> {
  const bundle = await openBundle(context.system, context.path(input.bundle), context.out.progress);
  const verification = await verifyBundle(bundle);
  const signers = input.signers === undefined ? [] : [context.path(input.signers)];
  const { signature, refusal } = await checkTrust(context, bundle, signers);
  const { bundleId, version, provenance: { sourceScope } } = bundle.manifest;
  const inadmissible = findInadmissible({ bundleId, sourceScope, items: verification.items }, context.now());
  const faults = [...verification.refusals, ...refusal ? [refusal] : [], ...input.audit ? inadmissible : []];
  const checked = {
    ...verification,
    bundleId,
    version,
    signature,
    faults,
    refusals: faults,
    warnings: input.audit ? [] : obstacleWarnings(inadmissible),
  };
  if (!input.audit) return checked;
  const { auditItems, auditRefusals } = await import("../../bundle/audit.ts");
  const audit = await auditItems(
    context,
    verification.items,
    context.out.progress,
    context.path(input.bundle),
  );
  return { ...checked, audit, refusals: [...faults, ...auditRefusals(audit)] };
}

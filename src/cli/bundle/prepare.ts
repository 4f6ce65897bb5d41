// What `import` and `inspect` both ask of a bundle before they look at a store.
import { toIncoming } from "../../bundle/install/admit.ts";
import { openBundle } from "../../bundle/open.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import { checkTrust, requiredSigners } from "../../bundle/signing/trust.ts";
import { verifyBundle } from "../../bundle/verify.ts";
import type { Context } from "../command.ts";
import { bundleWarnings } from "./plan_report.ts";

export async function prepareImport(
  input: { bundle: string; targetScope: BundleScope | undefined; signers?: string },
  context: Context,
) {
  const path = context.path(input.bundle);
  const bundle = await openBundle(context.system, path, context.out.progress);
  const { manifest } = bundle;

  const { items, refusals } = await verifyBundle(bundle);
  const trust = await checkTrust(context, bundle, [
    ...input.signers === undefined ? [] : [context.path(input.signers)],
    ...requiredSigners(context, storeScope(input.targetScope ?? manifest.provenance.sourceScope)),
  ]);
  return {
    manifest,
    incoming: { ...toIncoming(manifest, items), folder: path },
    /** Why the bundle is not whole. */
    damage: refusals,
    trust,
    warnings: bundleWarnings(manifest.compat, items, trust.refusal ? undefined : trust.signature),
  };
}

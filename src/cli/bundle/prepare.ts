// What `import` and `inspect` both ask of a bundle before they look at a store.
import type { Manifest } from "../../bundle/format/manifest.ts";
import { compareVersions } from "../../bundle/format/version.ts";
import { toIncoming } from "../../bundle/install/admit.ts";
import { openBundle } from "../../bundle/open.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import { checkTrust, listSignatures, requiredSigners } from "../../bundle/signing/trust.ts";
import { verifyBundle } from "../../bundle/verify.ts";
import { clientWarnings } from "../../integrations/matrix.ts";
import { VERSION } from "../../version.ts";
import type { Context } from "../command.ts";

/** A manifest's `compat` is advice, and never stops an import. */
function compatWarnings({ compat, contents }: Manifest): string[] {
  const needed = compat?.minKeryxVersion ?? VERSION;
  return [
    ...(compareVersions(needed, VERSION) ?? 0) > 0
      ? [`the bundle was made for keryx ${needed} or later; this is ${VERSION}`]
      : [],
    ...clientWarnings(compat?.targetHarnesses ?? [], contents.map(({ kind }) => kind)),
  ];
}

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
  const isBroken = !trust.refusal &&
    listSignatures(trust.signature).some(({ status }) => status === "invalid");
  return {
    manifest,
    incoming: { ...toIncoming(manifest, items), folder: path },
    /** Why the bundle is not whole. */
    damage: refusals,
    trust,
    warnings: [
      ...isBroken ? ["the bundle has an invalid signature"] : [],
      ...compatWarnings(manifest),
    ],
  };
}

// Reads a fetched source as a bundle if it has a manifest, and else as a catalog.
import { Refusal, Refusals } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { inMemory } from "../catalog/files.ts";
import { readCatalog } from "../catalog/read.ts";
import type { Skipped } from "../format/files.ts";
import { type Manifest, manifestSchema } from "../format/manifest.ts";
import { unitKey } from "../format/paths.ts";
import { type IncomingBundle, toIncoming } from "../install/admit.ts";
import { assembleBundle } from "../open.ts";
import { MANIFEST } from "../places.ts";
import { includer, unmatchedWarnings } from "../select.ts";
import { checkTrust, requiredSigners, type SignatureReport } from "../signing/trust.ts";
import type { FetchedSource } from "../sources/fetched.ts";
import { resolveLocal } from "../sources/parse.ts";
import { describeSource, localPath, sourceName } from "../sources/source.ts";
import { verifyBundle } from "../verify.ts";

export interface SourceContents {
  /** A catalog has the source's default name for an id. */
  incoming: IncomingBundle;
  /** Only a bundle has one, if only to say that it is absent. */
  signature?: SignatureReport;
  /** The fingerprints of all its valid signatures. */
  signers?: string[];
  compat?: Manifest["compat"];
  skipped: Skipped[];
  warnings: string[];
}

async function readBundle(
  host: Host,
  fetched: FetchedSource,
  include: readonly string[],
): Promise<SourceContents> {
  const bundle = assembleBundle(describeSource(fetched.source), "folder", fetched.files);
  const { items, refusals } = await verifyBundle(bundle);
  const { signature, refusal, signers } = await checkTrust(host, bundle, requiredSigners(host, "project"));
  // A repository also has a README and the like, and what is not listed is never installed.
  const damage = refusals.filter(({ reason }) => reason !== "unlisted-file" || !fetched.pin.commit);
  if (refusal || damage.length > 0) throw new Refusals([...refusal ? [refusal] : [], ...damage]);

  const paths = items.map(({ path }) => path);
  const units = new Set(paths.filter(includer(include)).map(unitKey));
  const taken = items.filter(({ path }) => units.has(unitKey(path)));
  return {
    incoming: toIncoming(bundle.manifest, taken),
    signature,
    signers: signers.length > 0 ? signers.sort() : undefined,
    compat: bundle.manifest.compat,
    skipped: [],
    warnings: unmatchedWarnings(include, paths),
  };
}

async function readPlain(
  host: Host,
  { source, files }: FetchedSource,
  include: readonly string[],
): Promise<SourceContents> {
  // Else taking the manifest out of a bundle would be a way around the list.
  if (requiredSigners(host, "project").length > 0) {
    const cause = "is not a signed bundle, and .metaproject/allowed_signers requires a signature";
    throw new Refusal(
      "signature-missing",
      `${describeSource(source)} ${cause}`,
      "Turn it into one with `keryx adopt`, `keryx bundle export` and `keryx bundle sign`, and add that.",
    );
  }
  const name = sourceName(source);
  const catalog = await readCatalog([{ name, files: inMemory(files) }], { include });
  const { items, refused, skipped, warnings } = catalog;
  // As in a bundle's manifest, a version that the lock could not hold counts as none.
  const version = manifestSchema.shape.version.parse(catalog.version);
  return { incoming: { bundleId: name, sourceScope: "project", version, items, refused }, skipped, warnings };
}

/** Refuses a damaged bundle, and whatever the project's `allowed_signers` does not allow. */
export async function readContents(
  host: Host,
  fetched: FetchedSource,
  include: readonly string[] = [],
): Promise<SourceContents> {
  const isBundle = fetched.files.some(({ path }) => path === MANIFEST);
  const contents = await (isBundle ? readBundle : readPlain)(host, fetched, include);
  const local = localPath(fetched.source.location);
  return {
    ...contents,
    incoming: { ...contents.incoming, folder: local && resolveLocal(local, host.roots) },
    skipped: [...fetched.skipped, ...contents.skipped],
    warnings: [...fetched.warnings, ...contents.warnings],
  };
}

import * as z from "zod";
import { describeIssues } from "../../store/records.ts";
import { errorMessage, Refusal, Refusals } from "../../refusal.ts";
import { decode, isObject } from "../../text/strings.ts";
import { ADOPTED, BUNDLE_SCOPES, KINDS, MANIFEST } from "../places.ts";
import { MAX_ENTRIES } from "./limits.ts";
import { requireManifestBounds, requireManifestSize } from "./manifest_limits.ts";
import { collisions, kindAt, pathEscape, pathEscapeProblem, reservedPathProblem } from "./paths.ts";

export const FORMAT_VERSION = "1.0.0";

export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);
export const bundleIdSchema = z.string().min(1).max(200).regex(
  /^[!-~\u00a1-\uffff]+( [!-~\u00a1-\uffff]+)*$/,
).refine((id) => id !== ADOPTED, "is reserved for `keryx adopt`");

const entrySchema = z.looseObject({
  path: z.string().min(1),
  kind: z.enum(KINDS),
  scope: z.enum(BUNDLE_SCOPES),
  sha256: sha256Schema,
  sizeBytes: z.int().min(0),
  executable: z.boolean().optional(),
  description: z.string().optional(),
  origin: z.looseObject({ external: z.boolean().optional(), sourceRef: z.string().optional() }).optional(),
});

export const manifestSchema = z.looseObject({
  formatVersion: z.string().regex(/^\d+\.\d+\.\d+([-+].+)?$/),
  bundleId: bundleIdSchema,
  /** Release 1.0.0 took any value here, as an unknown field. */
  version: z.string().max(200).optional().catch(undefined),
  createdAt: z.iso.datetime({ offset: true }),
  sourceKeryxVersion: z.string(),
  provenance: z.looseObject({
    producedBy: z.string().optional(),
    sourceScope: z.enum(BUNDLE_SCOPES),
    sourceProject: z.string().regex(/^(sha256:)?[0-9a-f]{64}$/).optional(),
  }),
  compat: z.looseObject({
    minKeryxVersion: z.string().optional(),
    targetHarnesses: z.array(z.string()).optional(),
  }).optional(),
  contents: z.array(entrySchema).max(MAX_ENTRIES),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestEntry = z.infer<typeof entrySchema>;

function invalid(cause: string): Refusal {
  const hint = "Export the bundle again, or check it against schemas/portable-bundle.schema.json.";
  return new Refusal("schema-invalid", `${MANIFEST} is not a valid manifest: ${cause}`, hint, MANIFEST);
}

function parseJson(bytes: Uint8Array): unknown {
  requireManifestSize(bytes.length);
  const text = decode(bytes);
  requireManifestBounds(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(errorMessage(error));
  }
}

/** What is wrong with an entry wherever it is imported. */
export function entryRefusal({ path, kind }: Pick<ManifestEntry, "path" | "kind">): Refusal | undefined {
  const escape = pathEscapeProblem(path);
  if (escape) return pathEscape(path, escape);
  const hint = "keryx never exports such an entry. Ask for a new export.";
  const reserved = reservedPathProblem(path);
  if (reserved) return new Refusal("path-not-valid-for-scope", `${path} ${reserved}`, hint, path);
  if (kindAt(path) === kind) return undefined;
  return new Refusal("kind-path-mismatch", `${path} is not a valid path for the kind ${kind}`, hint, path);
}

/** The manifest, with every path known to be safe to join to a store. */
export function parseManifest(bytes: Uint8Array): Manifest {
  const value = parseJson(bytes);
  const formatVersion = isObject(value) && value.formatVersion;
  // Before the shape is judged, since another major version may have another shape.
  if (typeof formatVersion === "string" && /^(?!1\.)\d+\./.test(formatVersion)) {
    const message = `The bundle has format ${formatVersion}; this keryx reads format 1`;
    throw new Refusal("unsupported-format-version", message, "Upgrade keryx.", MANIFEST);
  }

  const { data: manifest, error } = manifestSchema.safeParse(value);
  if (!manifest) throw invalid(describeIssues(error));
  if (manifest.contents.length === 0) {
    throw new Refusal("empty-bundle", "The bundle lists no files", "Ask for a new export.", MANIFEST);
  }
  const faults = manifest.contents.flatMap((entry) => entryRefusal(entry) ?? []);
  const refusals = faults.length ? faults : collisions(manifest.contents.map(({ path }) => path));
  if (refusals.length) throw new Refusals(refusals);
  return manifest;
}

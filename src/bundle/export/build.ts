import { isFromPrompts } from "../../knowledge/own_words.ts";
import { Refusal, Refusals } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { parseFrontmatter, textField } from "../../text/frontmatter.ts";
import { decode, oneLine } from "../../text/strings.ts";
import { VERSION } from "../../version.ts";
import { withOrigin } from "../agent_origin.ts";
import type { BundleFile, Skipped } from "../format/files.ts";
import { FORMAT_VERSION, type Manifest, type ManifestEntry } from "../format/manifest.ts";
import { collisions, kindAt } from "../format/paths.ts";
import { toBundleItem } from "../gather.ts";
import { lessonForExport, parseLesson } from "../lessons.ts";
import { type BundleScope, storeScope } from "../places.ts";
import type { Item } from "../verify.ts";
import { collect, type Selection } from "./collect.ts";

/** The first release that reads what this one writes. */
const MIN_KERYX_VERSION = "1.0.0";
/** Frontmatter is at the top, so a long file need not be decoded whole. */
const FRONTMATTER_BYTES = 16 << 10;

export interface ExportRequest extends Selection {
  scope: BundleScope;
  id?: string;
  version?: string;
  targetHarnesses: readonly string[];
  createdAt: Date;
}

export interface BuiltBundle {
  manifest: Manifest;
  items: Item[];
  skipped: Skipped[];
}

function remoteHash({ project }: Host, scope: BundleScope): string | undefined {
  return scope !== "user" && project.identityKind === "remote-hash" ? project.identity : undefined;
}

/** Depends on where the files are, never on what they hold, so that a later export updates this one. */
function defaultId(host: Host, scope: BundleScope): string {
  const place = scope === "user" ? host.roots.user : host.roots.mainProject;
  return `keryx-${scope}-${(remoteHash(host, scope) ?? sha256(`keryx-bundle\n${place}`)).slice(0, 12)}`;
}

/** The bytes to export, or why the file is left out. */
function bytesToExport({ path, bytes }: BundleFile, host: Host, bundleId: string): Uint8Array | string {
  const kind = kindAt(path);
  if (kind === "agent" && path.toLowerCase() !== "agents/readme.md") return withOrigin(bytes, bundleId);
  if (kind !== "learned-pattern") return bytes;
  const lesson = parseLesson(path, bytes);
  if (typeof lesson === "string") return `is not a valid lesson (${lesson})`;
  // It would arrive as a fresh candidate.
  if (lesson.status !== "accepted" && lesson.status !== "candidate") return `is ${lesson.status}`;
  if (lesson.status === "candidate" && isFromPrompts(lesson)) return "quotes a prompt, and is not accepted";
  return lessonForExport(lesson, host.roots, bundleId);
}

function readDescription({ path, kind, bytes }: Item): string | undefined {
  if (kind !== "rule" && kind !== "agent" && !/\/skill\.md$/i.test(path)) return undefined;
  const { fields } = parseFrontmatter(decode(bytes.subarray(0, FRONTMATTER_BYTES)));
  const text = textField(fields, "description");
  return text && oneLine(text, 200);
}

function toEntry(item: Item): ManifestEntry {
  const { path, kind, scope, sha256, bytes, executable } = item;
  return {
    path,
    kind,
    scope,
    sha256,
    sizeBytes: bytes.length,
    executable,
    description: readDescription(item),
  };
}

/** Reads a store and makes a bundle of it in memory. */
export async function buildBundle(host: Host, request: ExportRequest): Promise<BuiltBundle> {
  const { scope, targetHarnesses } = request;
  const bundleId = request.id ?? defaultId(host, scope);
  const { files, skipped } = collect(host, storeScope(scope), request);
  const items = await Promise.all(files.flatMap((file) => {
    const bytes = bytesToExport(file, host, bundleId);
    if (typeof bytes !== "string") return [toBundleItem({ ...file, bytes }, kindAt(file.path)!, scope)];
    skipped.push({ path: file.path, reason: bytes });
    return [];
  }));
  if (items.length === 0) {
    const why = skipped.slice(0, 5).map(({ path, reason }) => `\n  ${path} ${reason}`).join("");
    const hint =
      "Check --scope, --kind and --include. Globs are relative to the store, as in 'skills/deploy/**'.";
    throw new Refusal("empty-bundle", `Nothing in the ${scope} scope is selected for export${why}`, hint);
  }
  const clashes = collisions(items.map(({ path }) => path));
  if (clashes.length) throw new Refusals(clashes);

  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    bundleId,
    version: request.version,
    createdAt: request.createdAt.toISOString(),
    sourceKeryxVersion: VERSION,
    provenance: {
      producedBy: "keryx bundle export",
      sourceScope: scope,
      sourceProject: remoteHash(host, scope),
    },
    compat: {
      minKeryxVersion: MIN_KERYX_VERSION,
      targetHarnesses: targetHarnesses.length ? [...new Set(targetHarnesses)] : undefined,
    },
    contents: items.map(toEntry),
  };
  return { manifest, items, skipped };
}

import { basename, join } from "pathe";
import { Refusal } from "../refusal.ts";
import type { Progress } from "../store/host.ts";
import type { System } from "../store/system.ts";
import { formatBytes } from "../text/limits.ts";
import { readArchive } from "./format/archive_read.ts";
import type { BundleFile } from "./format/files.ts";
import { readFolder } from "./format/folder.ts";
import { isGzip } from "./format/gzip.ts";
import { MAX_ARCHIVE_BYTES, tooLarge } from "./format/limits.ts";
import { type Manifest, parseManifest } from "./format/manifest.ts";
import { collision } from "./format/paths.ts";
import { GITATTRIBUTES, isArchiveName, MANIFEST, SIGNATURE } from "./places.ts";

/** A bundle, read once into memory: what is checked is what gets written. */
export interface Bundle {
  form: "folder" | "archive";
  manifest: Manifest;
  /** The bytes that a signature covers. */
  manifestBytes: Uint8Array;
  signature?: Uint8Array;
  /** The other files, by path in Unicode's composed form, since macOS decomposes names when it repacks. */
  files: ReadonlyMap<string, Uint8Array>;
}

function notABundle(
  path: string,
  why: string,
  hint = "Name a folder or .tar.gz from `keryx bundle export`.",
): Refusal {
  return new Refusal("not-a-bundle", `${path} ${why}`, hint, path);
}

function noManifest(path: string): Refusal {
  return notABundle(
    path,
    `has no ${MANIFEST}`,
    "For a plain folder of skills, use `keryx adopt` or `import --external`.",
  );
}

export function assembleBundle(path: string, form: Bundle["form"], found: readonly BundleFile[]): Bundle {
  const files = new Map<string, Uint8Array>();
  for (const file of found) {
    const key = file.path.normalize("NFC");
    if (files.has(key)) {
      throw collision(found.find((other) => other.path.normalize("NFC") === key)!.path, file.path);
    }
    files.set(key, file.bytes);
  }
  const [manifestBytes, signature] = [files.get(MANIFEST), files.get(SIGNATURE)];
  if (!manifestBytes) throw noManifest(path);
  for (const own of [MANIFEST, SIGNATURE, GITATTRIBUTES]) files.delete(own);
  return { form, manifest: parseManifest(manifestBytes), manifestBytes, signature, files };
}

/** Reads a folder or `.tar.gz` and its manifest, within the limits. `verifyBundle` checks the content. */
export async function openBundle(system: System, path: string, progress?: Progress): Promise<Bundle> {
  const info = system.stat(path);
  if (!info) throw notABundle(path, "does not exist");
  if (info.isDirectory) {
    if (!system.kind(join(path, MANIFEST))) throw noManifest(path);
    return assembleBundle(path, "folder", readFolder(system, path));
  }
  if (info.size > MAX_ARCHIVE_BYTES) {
    throw tooLarge(`is an archive of over ${formatBytes(MAX_ARCHIVE_BYTES)}`);
  }
  const bytes = system.readBytes(path) ?? new Uint8Array();
  if (isGzip(bytes) || isArchiveName(path)) {
    return assembleBundle(path, "archive", await readArchive(bytes, progress));
  }
  if (basename(path) === MANIFEST) {
    throw notABundle(path, "is only the manifest", "Name the folder that holds it.");
  }
  throw notABundle(path, "is neither a folder nor a .tar.gz");
}

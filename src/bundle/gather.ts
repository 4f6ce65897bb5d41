// Picks up files from a folder that people keep, for an export or for `keryx adopt`.
import { sha256Bulk } from "../store/digest.ts";
import type { WalkedEntry } from "../store/system.ts";
import { type BundleFile, isExecutable } from "./format/files.ts";
import { Tally } from "./format/limits.ts";
import { pathEscapeProblem, reservedPathProblem } from "./format/paths.ts";
import type { BundleScope, Kind } from "./places.ts";
import type { Item } from "./verify.ts";

/** A file that has been listed but not read: a walked entry, or one of an archive. */
export interface FoundFile {
  path: string;
  file: {
    real?: string;
    stat(): { size: number; mode: number | null; executable?: boolean } | undefined;
    read(): Uint8Array;
  };
}

/** Why a walked file cannot go into a bundle under `path`. */
export function whyNotExportable(path: string, { kind }: Pick<WalkedEntry, "kind">): string | undefined {
  if (kind === "symlink") return "is a symbolic link";
  return pathEscapeProblem(path) ?? reservedPathProblem(path) ??
    (kind === "other" ? "is not a regular file" : undefined);
}

/** Reads files, once all of them together with a manifest are known to be within a bundle's limits. */
export function readWithinLimits(found: readonly FoundFile[]): BundleFile[] {
  const tally = new Tally();
  tally.add("files", 0);
  const infos = found.map(({ file }) => file.stat() ?? { size: 0, mode: null });
  for (const { size } of infos) tally.add("files", size);
  return found.map(({ path, file }, at) => ({
    path,
    bytes: file.read(),
    executable: infos[at]!.executable ?? isExecutable(infos[at]!),
  }));
}

export async function toBundleItem(
  { path, bytes, executable }: BundleFile,
  kind: Kind,
  scope: BundleScope,
): Promise<Item> {
  const sha256 = await sha256Bulk(bytes);
  return { path, kind, scope, sha256, executable: executable || undefined, bytes };
}

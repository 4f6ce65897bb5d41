import { Refusal } from "../refusal.ts";
import { sha256Bulk } from "../store/digest.ts";
import { withCrlf, withLf } from "../text/line_ends.ts";
import type { ManifestEntry } from "./format/manifest.ts";
import type { Bundle } from "./open.ts";
import { GITATTRIBUTES, MANIFEST } from "./places.ts";

export type EntryStatus = "ok" | "checksum-mismatch" | "size-mismatch" | "missing-entry";

/** An entry with the bytes that match it. */
export interface Item extends Pick<ManifestEntry, "path" | "kind" | "scope" | "sha256" | "executable"> {
  bytes: Uint8Array;
  /** Where `keryx adopt` found its skill, agent or rule, as shown to people. */
  adoptedFrom?: string;
}

export interface Verification {
  entries: { path: string; status: EntryStatus; lineEndsOnly?: true }[];
  unlisted: string[];
  /** Empty if the bundle is whole. */
  refusals: Refusal[];
  /** The entries that match their checksums. */
  items: Item[];
}

async function onlyLineEndsDiffer({ sha256, sizeBytes }: ManifestEntry, bytes: Uint8Array): Promise<boolean> {
  if (sizeBytes === bytes.length || sizeBytes > 2 * bytes.length || 2 * sizeBytes < bytes.length) {
    return false;
  }
  const converted = sizeBytes < bytes.length ? withLf(bytes) : withCrlf(bytes);
  return await sha256Bulk(converted) === sha256;
}

export const LINE_ENDS_HINT =
  `git's core.autocrlf does this. Commit the bundle's ${GITATTRIBUTES} (\`* -text\`), then check it out again.`;
const DAMAGED_HINT = "The bundle was damaged or changed after its export. Fetch or export it again.";

async function check(entry: ManifestEntry, bytes: Uint8Array | undefined): Promise<Refusal | undefined> {
  const { path, sizeBytes } = entry;
  const refusal = (status: EntryStatus, what: string, hint = DAMAGED_HINT) =>
    new Refusal(status, `${path} ${what}`, hint, path);
  if (!bytes) return refusal("missing-entry", "is listed, but not in the bundle");
  if (await sha256Bulk(bytes) !== entry.sha256) {
    return await onlyLineEndsDiffer(entry, bytes)
      ? refusal("checksum-mismatch", "does not match: only line ends differ (CRLF and LF)", LINE_ENDS_HINT)
      : refusal("checksum-mismatch", "does not match its checksum");
  }
  if (bytes.length !== sizeBytes) {
    return refusal("size-mismatch", `has ${bytes.length} bytes, not ${sizeBytes}`);
  }
}

/** Compares a bundle's files with its manifest, both ways. */
export async function verifyBundle({ manifest: { contents }, files }: Bundle): Promise<Verification> {
  const keys = contents.map(({ path }) => path.normalize("NFC"));
  const faults = await Promise.all(contents.map((entry, at) => check(entry, files.get(keys[at]!))));
  const listed = new Set(keys);
  const unlisted = [...files.keys()].filter((path) => !listed.has(path)).sort();
  const extra = (path: string) =>
    new Refusal("unlisted-file", `${path} is not listed in ${MANIFEST}`, "Remove it, or export again.", path);
  return {
    entries: contents.map(({ path }, at) => ({
      path,
      status: faults[at]?.reason as EntryStatus | undefined ?? "ok",
      lineEndsOnly: faults[at]?.hint === LINE_ENDS_HINT || undefined,
    })),
    unlisted,
    refusals: [...faults.filter((fault) => fault !== undefined), ...unlisted.map(extra)],
    // Field by field: a manifest may have any others, and later steps must not take them for their own.
    items: contents.flatMap(({ path, kind, scope, sha256, executable }, at) =>
      faults[at] ? [] : [{ path, kind, scope, sha256, executable, bytes: files.get(keys[at]!)! }]
    ),
  };
}

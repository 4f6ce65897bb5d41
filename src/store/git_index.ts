// The paths that git tracks, from its index file: starting git would need a `run` grant.
import { hex } from "./digest.ts";
import type { Store } from "./host.ts";

interface Index {
  paths: string[];
  /** The file with the rest of a split index. */
  shared?: string;
}

function readEntries(bytes: Uint8Array, hashSize: number): Index | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(4);
  const decoder = new TextDecoder();
  const paths: string[] = [];
  let name = new Uint8Array();
  let at = 12;
  for (let left = view.getUint32(8); left > 0; left--) {
    const start = at;
    const flags = view.getUint16(at + 40 + hashSize);
    at += 42 + hashSize + (flags & 0x4000 ? 2 : 0);
    // Version 4 stores how much of the previous name to drop, and then only the new end.
    let kept = 0;
    if (version === 4) {
      let dropped = bytes[at]! & 127;
      while (bytes[at++]! & 128) dropped = (dropped + 1) << 7 | bytes[at]! & 127;
      kept = name.length - dropped;
    }
    const stop = bytes.indexOf(0, at);
    const length = kept + stop - at;
    if (stop < 0 || kept < 0 || Math.min(length, 0xfff) !== (flags & 0xfff)) return undefined;
    const next = new Uint8Array(length);
    next.set(name.subarray(0, kept));
    next.set(bytes.subarray(at, stop), kept);
    name = next;
    paths.push(decoder.decode(name));
    at = version === 4 ? stop + 1 : start + (stop - start + 8 & ~7);
  }
  // An entry with no name belongs to a split index, whose names are in another file.
  if (decoder.decode(bytes.subarray(at, at + 4)) !== "link") {
    return paths.includes("") ? undefined : { paths };
  }
  const shared = `sharedindex.${hex(bytes.subarray(at + 8, at + 8 + hashSize))}`;
  return { paths: paths.filter(Boolean), shared };
}

function parseIndex(bytes: Uint8Array): Index | undefined {
  // The index does not say whether the repository uses SHA-1 or SHA-256; only one of them fits.
  for (const hashSize of [20, 32]) {
    try {
      const index = readEntries(bytes, hashSize);
      if (index) return index;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
}

/** Relative to the top of the checkout. Undefined for an index that is split or damaged. */
export function trackedPaths(index: Uint8Array): string[] | undefined {
  const parsed = parseIndex(index);
  return parsed?.shared ? undefined : parsed?.paths;
}

/** `trackedPaths` of this checkout, or none outside git. Needs read access to the index. */
export function listTracked({ system, roots: { git } }: Store): string[] | undefined {
  const index = git && system.readBytes(`${git.gitDir}/index`);
  return index ? trackedPaths(index) : [];
}

/** `read` gives a file of git's folder. A split index may also list paths that were removed since it was split. */
export function readTrackedPaths(read: (name: string) => Uint8Array | undefined): string[] | undefined {
  const bytes = read("index");
  const index = bytes ? parseIndex(bytes) : { paths: [] };
  if (!index?.shared) return index?.paths;
  const rest = trackedPaths(read(index.shared) ?? new Uint8Array());
  return rest && [...rest, ...index.paths];
}

import { createTarDecoder, type TarHeader, unpackTar } from "modern-tar";
import { Refusal } from "../../refusal.ts";
import type { Progress } from "../../store/host.ts";
import { MANIFEST } from "../places.ts";
import { type BundleFile, isStray, linkRefusal, specialFileRefusal } from "./files.ts";
import { claimedSize, inflate, inflateAsClaimed, isGzip, readUnpadded } from "./gzip.ts";
import { requireUnpackedSize, Tally, tooLarge } from "./limits.ts";
import { requireManifestSize } from "./manifest_limits.ts";
import { isJunkFile, pathEscape, pathEscapeProblem } from "./paths.ts";

const ONE_PASS_BYTES = 48 << 20;
/** What an archive may hold besides its files: a header for each, and what is read ahead. */
const [BYTES_PER_HEADER, SLACK_BYTES] = [4 << 10, 20 << 20];

/**
 * Whether an archive is small, or of middling size and shrunk no more than text is. Nearly every bundle
 * is, and is inflated once. Any other is measured before any of it is kept.
 */
function fitsOnePass(compressed: Uint8Array): boolean {
  return claimedSize(compressed) <= Math.max(8 << 20, Math.min(ONE_PASS_BYTES, 8 * compressed.length));
}

function entryPath({ name }: TarHeader): string {
  return name.replace(/^(\.(\/+|$))+/, "").replace(/(?<=.)\/$/, "");
}

/** A check for each header in turn, which says whether its body is wanted. */
function checkHeaders(): (header: TarHeader) => boolean {
  const tally = new Tally();
  return (header) => {
    const path = entryPath(header);
    const isFolder = header.type === "directory";
    tally.add(isFolder ? "folders" : isStray(path) ? "stray files" : "files", header.size);
    // Also inside one top folder, as `unwrap` finds it.
    if (path.slice(path.indexOf("/") + 1) === MANIFEST) requireManifestSize(header.size);
    const fault = isFolder && path === "" ? undefined : pathEscapeProblem(path);
    if (fault) throw pathEscape(header.name, fault);
    if (header.type === "link" || header.type === "symlink") throw linkRefusal(path);
    if (!isFolder && header.type !== "file") throw specialFileRefusal(path);
    return !isFolder && !isJunkFile(path);
  };
}

/** Checks every header and keeps no body, so that a refusal costs little memory. */
async function measure(compressed: Uint8Array<ArrayBuffer>, progress?: Progress): Promise<void> {
  const check = checkHeaders();
  let explained = SLACK_BYTES;
  const tar = inflate(compressed, (total) => {
    progress?.(`Measuring the archive: ${total >> 20} MiB`);
    // Trust the size in the gzip trailer only for a large archive: a truncated one has random bytes there.
    requireUnpackedSize(total > ONE_PASS_BYTES ? Math.max(total, claimedSize(compressed)) : total);
    if (total > explained) throw tooLarge("holds far more bytes than its files account for");
  });
  for await (const { header, body } of tar.pipeThrough(createTarDecoder({ strict: true }))) {
    check(header);
    explained += header.size + BYTES_PER_HEADER;
    await body.cancel();
  }
}

async function unpack(compressed: Uint8Array<ArrayBuffer>, progress?: Progress): Promise<BundleFile[]> {
  const small = fitsOnePass(compressed) ? await inflateAsClaimed(compressed) : undefined;
  if (!small) await measure(compressed, progress);
  const tar = small ?? inflate(compressed, (total) => {
    progress?.(`Unpacking: ${total >> 20} MiB`);
    requireUnpackedSize(total);
  });
  const entries = await unpackTar(tar, { strict: true, filter: checkHeaders() });
  return entries.map(({ header, data }) => ({ path: entryPath(header), bytes: data ?? new Uint8Array() }));
}

/** `tar czf house.tar.gz house/` puts everything in one folder. */
function unwrap(files: BundleFile[]): BundleFile[] {
  const top = /^[^/]+\//.exec(files[0]?.path ?? "")?.[0];
  const wrapped = top && files.every(({ path }) => path.startsWith(top)) &&
    files.some(({ path }) => path === top + MANIFEST);
  return wrapped ? files.map((file) => ({ ...file, path: file.path.slice(top.length) })) : files;
}

function describeArchiveError(compressed: Uint8Array, cause: string): string {
  if (!isGzip(compressed)) return compressed.length > 0 ? "is not compressed with gzip" : "is an empty file";
  // The runtime's error message for input that goes on after the stream's end.
  if (cause.includes("write whole buffer")) return "has more bytes after the end of its gzip stream";
  return `is cut off or damaged (${cause})`;
}

/** The regular files of a `.tar.gz`, without junk files. Nothing touches the disk. */
export async function readArchive(
  compressed: Uint8Array<ArrayBuffer>,
  progress?: Progress,
): Promise<BundleFile[]> {
  const hint = "Fetch or export it again. If `tar xf` unpacks it, name the folder instead.";
  const damaged = (cause: string) =>
    new Refusal("archive-invalid", `The archive ${describeArchiveError(compressed, cause)}`, hint);
  return unwrap(await readUnpadded(compressed, (stream) => unpack(stream, progress), damaged));
}

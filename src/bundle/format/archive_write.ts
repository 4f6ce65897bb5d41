import { packTar } from "modern-tar";
import { Refusal } from "../../refusal.ts";
import type { Progress } from "../../store/host.ts";
import { formatBytes } from "../../text/limits.ts";
import { joinBytes } from "../../text/strings.ts";
import type { BundleFile } from "./files.ts";
import { MAX_ARCHIVE_BYTES, requireUnpackedSize } from "./limits.ts";

const SLICE_BYTES = 1 << 20;

export interface PackOptions {
  /** The same files and time then give the same bytes everywhere. */
  reproducible?: boolean;
  progress?: Progress;
}

/** The runtime's compressor is twice as fast as the pinned one, but may differ by version and processor. */
async function compressor(
  reproducible = false,
): Promise<ReadableWritablePair<Uint8Array, Uint8Array<ArrayBuffer>>> {
  if (!reproducible) return new CompressionStream("gzip");
  const gzip = new (await import("fflate")).Gzip({ level: 3, mtime: 0 });
  return new TransformStream({
    start: (controller) => void (gzip.ondata = (chunk) => controller.enqueue(chunk)),
    transform: (slice) => gzip.push(slice),
    flush: () => gzip.push(new Uint8Array(), true),
  });
}

function* slices(tar: Uint8Array<ArrayBuffer>, progress?: Progress): Generator<Uint8Array<ArrayBuffer>> {
  for (let at = 0; at < tar.length; at += SLICE_BYTES) {
    progress?.(`Compressing: ${Math.floor(100 * at / tar.length)}%`);
    yield tar.subarray(at, at + SLICE_BYTES);
  }
}

function tooLargeToPack(): Refusal {
  return new Refusal(
    "archive-too-large",
    `The archive would be over ${formatBytes(MAX_ARCHIVE_BYTES)}, which no keryx imports`,
    "Export to a folder, or split the bundle with --include or --kind.",
  );
}

/** The headers name no owner. */
export async function packArchive(
  files: readonly BundleFile[],
  mtime: Date,
  { reproducible, progress }: PackOptions = {},
): Promise<Uint8Array> {
  const tar = await packTar(files.map(({ path, bytes, executable }) => (
    { header: { name: path, size: bytes.length, mode: executable ? 0o755 : 0o644, mtime }, body: bytes }
  )));
  requireUnpackedSize(tar.length);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (
    const chunk of ReadableStream.from(slices(tar, progress)).pipeThrough(await compressor(reproducible))
  ) {
    if ((size += chunk.length) > MAX_ARCHIVE_BYTES) throw tooLargeToPack();
    chunks.push(chunk);
  }
  return joinBytes(chunks);
}

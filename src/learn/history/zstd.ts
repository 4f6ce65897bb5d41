// Unpacks Zstandard in bounded memory. fzstd allocates whatever window a frame asks for, and unpacks all that it
// is given at once, so this checks each frame's header and hands over one block at a time (RFC 8878, 3.1).
import { Decompress } from "fzstd";
import { Refusal } from "../../refusal.ts";

const MAX_WINDOW = 32 << 20;
/** Past its first 64 MiB, a file may grow this many times. Real transcripts shrink about tenfold. */
const MAX_RATIO = 1000;
const FREE_BYTES = 64 << 20;
const FRAME_MAGIC = 0xfd2fb528;

const littleEndian = (bytes: Uint8Array) => bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);

/** The content of an open file, in pieces of at most 128 KiB. */
export function* unpackZstd(file: Deno.FsFile, path: string): Generator<Uint8Array> {
  const refusal = (reason: string, cause: string) =>
    new Refusal(reason, `${path} ${cause}`, "Unpack it with `zstd -d`, and import the result.", path);
  const damaged = () => refusal("input-unreadable", "is cut off, damaged or not Zstandard");
  const tooLarge = (what: string) => refusal("input-too-large", what);
  let [packed, unpacked] = [0, 0];
  const take = (length: number) => {
    const bytes = new Uint8Array(length);
    for (let at = 0; at < length;) {
      const size = file.readSync(bytes.subarray(at));
      if (size === null) throw damaged();
      at += size;
    }
    packed += length;
    return bytes;
  };

  for (const { size } = file.statSync(); packed < size;) {
    const magic = take(4);
    if (littleEndian(magic) >>> 4 === 0x184d2a5) {
      // A skippable frame.
      packed = file.seekSync(littleEndian(take(4)), Deno.SeekMode.Current);
      continue;
    }
    if (littleEndian(magic) !== FRAME_MAGIC) throw damaged();
    const flags = take(1)[0]!;
    const oneSegment = flags >> 5 & 1;
    const descriptor = take(1 - oneSegment);
    const dictionary = take([0, 1, 2, 4][flags & 3]!);
    const contentSize = take([oneSegment, 2, 4, 8][flags >> 6]!);
    const window = oneSegment ? littleEndian(contentSize) : 2 ** (10 + (descriptor[0]! >> 3));
    if (window > MAX_WINDOW) throw tooLarge("needs over 32 MiB of memory to unpack");

    const pieces: Uint8Array[] = [];
    const decoder = new Decompress((piece) => pieces.push(piece.slice()));
    decoder.push(Uint8Array.of(...magic, flags, ...descriptor, ...dictionary, ...contentSize));
    for (let isLast = false; !isLast;) {
      const header = take(3);
      const block = littleEndian(header);
      isLast = (block & 1) === 1;
      const isRun = (block >> 1 & 3) === 1;
      const body = take((isRun ? 1 : block >> 3) + (isLast && flags & 4 ? 4 : 0));
      try {
        decoder.push(header);
        decoder.push(body, isLast);
      } catch {
        throw damaged();
      }
      for (const piece of pieces.splice(0)) {
        unpacked += piece.length;
        if (unpacked > FREE_BYTES + packed * MAX_RATIO) {
          throw tooLarge(`grows over ${MAX_RATIO} times when unpacked`);
        }
        yield piece;
      }
    }
  }
}

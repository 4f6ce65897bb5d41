import { errorMessage, Refusal } from "../../refusal.ts";

/** Deflate expands by at most 1,032 to 1, so one step yields about 8 MB at worst. */
const STEP_BYTES = 8 << 10;
/** For input that has shown such a ratio, so that memory stays small on the way to a refusal. */
const SMALL_STEP_BYTES = 512;
const HIGH_RATIO = 50;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * Where the gzip stream may end. macOS's tar pads what it writes to a pipe with zeros, which the runtime
 * refuses; and the stream's own last field, the tar's size, ends in up to two zeros.
 */
function possibleEnds(bytes: Uint8Array): number[] {
  if (bytes.length % 512 !== 0 || bytes.at(-1) !== 0) return [bytes.length];
  const end = bytes.findLastIndex((byte) => byte !== 0) + 1;
  return [end + 2, end + 1, end];
}

/** Gives `read` the stream without its padding. `damaged` turns the cause of a failure into a refusal. */
export async function readUnpadded<T>(
  bytes: Uint8Array<ArrayBuffer>,
  read: (compressed: Uint8Array<ArrayBuffer>) => Promise<T>,
  damaged: (cause: string) => Refusal,
): Promise<T> {
  let cause: unknown;
  for (const end of possibleEnds(bytes)) {
    try {
      return await read(bytes.subarray(0, end));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      cause ??= error;
    }
  }
  throw damaged(errorMessage(cause));
}

/** The size that a gzip stream claims for its content. Only inflating it shows whether that is true. */
export function claimedSize(compressed: Uint8Array): number {
  return compressed.subarray(-4).reduceRight((size, byte) => size * 256 + byte, 0);
}

/** Inflates a step at a time, and checks the CRC. `watch` gets the size so far, and stops it by throwing. */
export function inflate(
  compressed: Uint8Array<ArrayBuffer>,
  watch: (total: number) => void,
): ReadableStream<Uint8Array> {
  let [at, total, step] = [0, 0, STEP_BYTES];
  const steps = new ReadableStream<Uint8Array<ArrayBuffer>>({
    pull(controller) {
      if (at >= compressed.length) controller.close();
      else controller.enqueue(compressed.subarray(at, at += step));
    },
  }, { highWaterMark: 0 });
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      watch(total += chunk.length);
      step = chunk.length > step * HIGH_RATIO ? SMALL_STEP_BYTES : STEP_BYTES;
      controller.enqueue(chunk);
    },
  });
  return steps.pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter);
}

/** Inflates into one buffer of the claimed size. Undefined if there is more than that. */
export async function inflateAsClaimed(compressed: Uint8Array<ArrayBuffer>): Promise<Uint8Array | undefined> {
  const whole = new Uint8Array(claimedSize(compressed));
  let at = 0;
  for await (const chunk of inflate(compressed, () => {})) {
    if (at + chunk.length > whole.length) return undefined;
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole.subarray(0, at);
}

// Reads a zip from a stranger: the directory is judged first, and nothing inflates past its declared size.
// fflate's own reader shows neither modes nor checksums, so only its inflater is used.
import { Inflate } from "fflate";
import { messageOf, Refusal } from "../../refusal.ts";

export const MAX_ZIP_BYTES = 32 << 20;
const MAX_ENTRIES = 2000;
/** Deflate expands at most about a thousandfold, so one step gives at most a few MB. */
const STEP = 4096;

export interface ZipFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

export function badArchive(cause: string): Refusal {
  return new Refusal(
    "archive-invalid",
    `The archive ${cause}`,
    "Get a fresh copy, or pack the skill's folder again.",
  );
}

function tooLarge(what: string): Refusal {
  return new Refusal("archive-too-large", `The archive has more than ${what}`, "Pack only the skill.");
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

function crc32(bytes: Uint8Array): number {
  return ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255]! ^ (crc >>> 8), -1) >>> 0;
}

function directoryOf(zip: Uint8Array) {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const u16 = (at: number) => view.getUint16(at, true);
  const u32 = (at: number) => view.getUint32(at, true);
  let end = zip.length - 22;
  while (end >= 0 && u32(end) !== 0x06054b50) end = zip.length - end > 66_000 ? -1 : end - 1;
  if (end < 0) throw badArchive("is not a zip file, or is cut off");
  if (u16(end + 10) > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} entries`);
  let at = u32(end + 16);
  return Array.from({ length: u16(end + 10) }, () => {
    if (u32(at) !== 0x02014b50) throw badArchive("has a damaged directory");
    const header = u32(at + 42);
    const start = header + 30 + u16(header + 26) + u16(header + 28);
    const entry = {
      path: new TextDecoder().decode(zip.subarray(at + 46, at + 46 + u16(at + 28))).replaceAll("\\", "/"),
      encrypted: (u16(at + 8) & 1) === 1,
      method: u16(at + 10),
      crc: u32(at + 16),
      size: u32(at + 24),
      mode: u32(at + 38) >>> 16,
      packed: zip.subarray(start, start + u32(at + 20)),
    };
    at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32);
    return entry;
  });
}

function inflate(packed: Uint8Array, size: number, path: string): Uint8Array {
  const bytes = new Uint8Array(size);
  let filled = 0;
  const inflater = new Inflate((chunk) => {
    if (filled + chunk.length > size) throw badArchive(`holds more of ${path} than it declares`);
    bytes.set(chunk, filled);
    filled += chunk.length;
  });
  for (let at = 0; at < packed.length; at += STEP) {
    inflater.push(packed.subarray(at, at + STEP), at + STEP >= packed.length);
  }
  return bytes;
}

/** The regular files. Their paths are as packed, and not yet checked. */
export function unzip(zip: Uint8Array): ZipFile[] {
  try {
    const entries = directoryOf(zip).filter(({ path }) => !path.endsWith("/"));
    const total = entries.reduce((sum, { size, packed }) => sum + Math.max(size, packed.length), 0);
    if (total > MAX_ZIP_BYTES) throw tooLarge(`${MAX_ZIP_BYTES >> 20} MB of content`);
    return entries.map(({ path, encrypted, method, crc, size, mode, packed }) => {
      if (![0, 0o100000].includes(mode & 0o170000)) throw badArchive(`holds a link or special file: ${path}`);
      if (encrypted || ![0, 8].includes(method)) {
        throw badArchive(`has ${path} encrypted, or not packed with deflate`);
      }
      const bytes = method === 0 ? packed : inflate(packed, size, path);
      if (crc32(bytes) !== crc) throw badArchive(`has a wrong checksum for ${path}`);
      return { path, bytes, executable: (mode & 0o100) !== 0 };
    });
  } catch (error) {
    throw error instanceof Refusal ? error : badArchive(`is damaged: ${messageOf(error)}`);
  }
}

// Reads an untrusted zip. Its directory is checked against the limits first, and zip.js stops inflating an
// entry at its declared size.
import {
  configure,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { errorMessage, Refusal } from "../../refusal.ts";

export const MAX_ZIP_BYTES = 32 << 20;
const MAX_ENTRIES = 2000;
const [STORED, DEFLATED] = [0, 8];
const [FILE_TYPE, REGULAR_FILE] = [0o170000, 0o100000];

// Deflate expands about a thousandfold, so input is fed in small steps: an entry that lies about its size
// is then stopped after a few MB.
configure({ chunkSize: 4096, useWebWorkers: false });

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

async function listFiles(zip: Uint8Array): Promise<FileEntry[]> {
  const reader = new ZipReader(new Uint8ArrayReader(zip), {
    checkCrc32: true,
    filenameEncoding: "utf-8",
    filenameValidation: "tolerant",
    normalizeFilename: (name) => name.replaceAll("\\", "/"),
  });
  const files: FileEntry[] = [];
  let [entries, bytes] = [0, 0];
  for await (const entry of reader.getEntriesGenerator()) {
    if (++entries > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} entries`);
    if (entry.directory) continue;
    bytes += Math.max(entry.uncompressedSize, entry.compressedSize);
    if (bytes > MAX_ZIP_BYTES) throw tooLarge(`${MAX_ZIP_BYTES >> 20} MB of content`);
    files.push(entry);
  }
  return files;
}

async function extract(entry: FileEntry): Promise<ZipFile> {
  const [path, mode] = [entry.filename, entry.externalFileAttributes >>> 16];
  if (![0, REGULAR_FILE].includes(mode & FILE_TYPE)) {
    throw badArchive(`holds a link or special file: ${path}`);
  }
  if (entry.encrypted || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw badArchive(`has ${path} encrypted, or not packed with deflate`);
  }
  const bytes = await entry.getData(new Uint8ArrayWriter()).catch((error) => {
    throw badArchive(`is damaged at ${path}: ${errorMessage(error)}`);
  });
  return { path, bytes, executable: (mode & 0o100) !== 0 };
}

/** The regular files. Their paths are as packed, and not yet checked. */
export async function unzip(zip: Uint8Array): Promise<ZipFile[]> {
  const entries = await listFiles(zip).catch((error) => {
    throw error instanceof Refusal
      ? error
      : badArchive(`is not a zip file, or is damaged: ${errorMessage(error)}`);
  });
  const files: ZipFile[] = [];
  for (const entry of entries) files.push(await extract(entry));
  return files;
}

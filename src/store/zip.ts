// Reads an untrusted zip. Its whole directory is checked first, and zip.js stops inflating an entry at its
// declared size.
import {
  configure,
  type Entry,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { errorMessage, Refusal } from "../refusal.ts";
import type { EntryKind } from "./entry.ts";

const [STORED, DEFLATED] = [0, 8];
const FILE_TYPE = 0o170000;
const KINDS: Readonly<Record<number, EntryKind>> = { 0: "file", 0o100000: "file", 0o120000: "symlink" };

// Deflate expands about a thousandfold, so input is fed in small steps: an entry that lies about its size
// is then stopped after a few MB.
configure({ chunkSize: 4096, useWebWorkers: false });

export interface ZipFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
  isLink?: boolean;
}

/** Says whether an entry is wanted, and throws at a limit. */
type EntryCheck = (entry: { path: string; kind: EntryKind; size: number }) => boolean;

export function badArchive(cause: string): Refusal {
  return new Refusal(
    "archive-invalid",
    `The archive ${cause}`,
    "Get a fresh copy, or pack the skill's folder again.",
  );
}

function zipKind({ directory, externalFileAttributes }: Entry): EntryKind {
  return directory ? "directory" : KINDS[externalFileAttributes >>> 16 & FILE_TYPE] ?? "other";
}

async function listFiles(zip: Uint8Array, isWanted: EntryCheck): Promise<FileEntry[]> {
  const reader = new ZipReader(new Uint8ArrayReader(zip), {
    checkCrc32: true,
    filenameEncoding: "utf-8",
    filenameValidation: "tolerant",
    normalizeFilename: (name) => name.replaceAll("\\", "/"),
  });
  const files: FileEntry[] = [];
  for await (const entry of reader.getEntriesGenerator()) {
    const size = Math.max(entry.uncompressedSize, entry.compressedSize);
    if (isWanted({ path: entry.filename, kind: zipKind(entry), size }) && !entry.directory) files.push(entry);
  }
  return files;
}

async function extract(entry: FileEntry): Promise<ZipFile> {
  const [path, mode] = [entry.filename, entry.externalFileAttributes >>> 16];
  if (zipKind(entry) === "symlink") return { path, bytes: new Uint8Array(), executable: false, isLink: true };
  if (entry.encrypted || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw badArchive(`has ${path} encrypted, or not packed with deflate`);
  }
  const bytes = await entry.getData(new Uint8ArrayWriter()).catch((error) => {
    throw badArchive(`is damaged at ${path}: ${errorMessage(error)}`);
  });
  return { path, bytes, executable: (mode & 0o100) !== 0 };
}

/** The wanted files. Their paths are as packed. */
export async function unzip(zip: Uint8Array, isWanted: EntryCheck): Promise<ZipFile[]> {
  const entries = await listFiles(zip, isWanted).catch((error) => {
    throw error instanceof Refusal
      ? error
      : badArchive(`is not a zip file, or is damaged: ${errorMessage(error)}`);
  });
  const files: ZipFile[] = [];
  for (const entry of entries) files.push(await extract(entry));
  return files;
}

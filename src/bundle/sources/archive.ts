// The files of a `.tar.gz` or a zip, as forges serve them. Nothing touches the disk.
import { unpackTar } from "modern-tar";
import { Refusal } from "../../refusal.ts";
import type { EntryKind } from "../../store/entry.ts";
import { inflate, isGzip, readUnpadded } from "../format/gzip.ts";
import { isJunkFile, pathEscapeProblem } from "../format/paths.ts";
import { countEntries, MAX_SOURCE_BYTES, sourceTooLarge } from "./limits.ts";
import type { SourceFile } from "./snapshot.ts";

/** A top folder with one of these names is content, not a wrapper. */
const CONTENT_FOLDER = /^(skills|agents|rules|commands|\.[^/]*)\/$/i;

function cleanPath(name: string): string {
  return name.replace(/^(\.\/+)+/, "");
}

function invalidArchive(location: string, problem: string): Refusal {
  const hint =
    "Check that it is the archive itself, whole, and not a page that links to it or asks for a login.";
  return new Refusal("archive-invalid", `${location} ${problem}`, hint);
}

/** A check for each entry in turn, which says whether it is wanted. */
function checkEntries(location: string): (entry: { path: string; kind: EntryKind; size: number }) => boolean {
  const count = countEntries(location);
  return ({ path, kind, size }) => {
    count(size);
    if (kind === "directory") return false;
    const problem = pathEscapeProblem(cleanPath(path));
    if (problem) {
      const message = `The path ${JSON.stringify(path)} in ${location} ${problem}`;
      throw new Refusal("path-escape", message, "Do not use this archive.", path);
    }
    return kind !== "other" && !isJunkFile(path) && !/(^|\/)\.git\//.test(path);
  };
}

function tarKind(type = "file"): EntryKind {
  return type === "file" || type === "directory" ? type : type.endsWith("link") ? "symlink" : "other";
}

async function readTar(bytes: Uint8Array<ArrayBuffer>, location: string): Promise<SourceFile[]> {
  const isWanted = checkEntries(location);
  const tar = inflate(bytes, (total) => {
    if (total > MAX_SOURCE_BYTES) throw sourceTooLarge(location);
  });
  const entries = await unpackTar(tar, {
    strict: true,
    filter: ({ name, type, size }) => isWanted({ path: name, kind: tarKind(type), size }),
  });
  return entries.map(({ header: { name, type, mode = 0 }, data = new Uint8Array() }) => (
    { path: name, bytes: data, executable: (mode & 0o100) !== 0, isLink: tarKind(type) === "symlink" }
  ));
}

/** Goes by the first bytes, not the name. One top folder is taken off. */
export async function readSourceArchive(
  bytes: Uint8Array<ArrayBuffer>,
  location: string,
): Promise<SourceFile[]> {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  if (!isZip && !isGzip(bytes)) throw invalidArchive(location, "is neither a .tar.gz nor a zip");
  const damaged = (cause: string) => invalidArchive(location, `is cut off or damaged (${cause})`);
  const found: SourceFile[] = isZip
    ? await (await import("../../store/zip.ts")).unzip(bytes, checkEntries(location))
    : await readUnpadded(bytes, (stream) => readTar(stream, location), damaged);
  const paths = found.map(({ path }) => cleanPath(path));
  const top = /^[^/]+\//.exec(paths[0] ?? "")?.[0] ?? "";
  const cut = !CONTENT_FOLDER.test(top) && paths.every((path) => path.startsWith(top)) ? top.length : 0;
  return found.map((file, at) => ({ ...file, path: paths[at]!.slice(cut) }));
}

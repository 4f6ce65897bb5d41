// One state of a source in one file: git objects as `git cat-file --batch` prints them. Every object is named by
// its hash, so the pin alone proves the whole file, with no git. An archive or a folder is one flat tree.
import { concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { hex } from "../../store/digest.ts";
import { compareText, encode, joinBytes } from "../../text/strings.ts";
import type { BundleFile, Skipped } from "../format/files.ts";
import { isJunkFile, pathEscapeProblem } from "../format/paths.ts";
import { countEntries } from "./limits.ts";

export interface SourceFile extends BundleFile {
  isLink?: boolean;
}

export interface SourceFiles {
  /** Sorted, with paths from the source's top. */
  files: BundleFile[];
  skipped: Skipped[];
}

type Bytes = Uint8Array<ArrayBuffer>;

const [TREE, LINK, SUBMODULE] = [0o040000, 0o120000, 0o160000];
const [NUL, NEWLINE, SPACE] = [0, 10, 32];
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid /;
const decoder = new TextDecoder();

async function hash(algorithm: string, bytes: Bytes): Promise<string> {
  return hex(new Uint8Array(await crypto.subtle.digest(algorithm, bytes)));
}

async function packObject(type: string, body: Uint8Array): Promise<{ id: string; parts: Uint8Array[] }> {
  const header = `${type} ${body.length}`;
  const id = await hash("SHA-256", concatBytes(encode(`${header}\0`), body));
  return { id, parts: [encode(`${id} ${header}\n`), body, encode("\n")] };
}

/** The digest covers paths, contents and executable bits, and nothing of how they were packed. */
export async function packSnapshot(files: readonly SourceFile[]): Promise<{ id: string; snapshot: Bytes }> {
  const sorted = files.toSorted((a, b) => compareText(a.path, b.path));
  const blobs = await Promise.all(sorted.map(({ bytes }) => packObject("blob", bytes)));
  const entries = sorted.flatMap(({ path, executable, isLink }, at) => [
    encode(`${isLink ? "120000" : executable ? "100755" : "100644"} ${path}\0`),
    hexToBytes(blobs[at]!.id),
  ]);
  const tree = await packObject("tree", await joinBytes(entries));
  return { id: tree.id, snapshot: await joinBytes([tree, ...blobs].flatMap(({ parts }) => parts)) };
}

/** The objects by type and the hash that their bytes really have. Changes `snapshot`, to hash it in place. */
async function readObjects(snapshot: Bytes, algorithm: string): Promise<Map<string, Bytes>> {
  const objects: Promise<[string, Bytes]>[] = [];
  for (let at = 0, end; (end = snapshot.indexOf(NEWLINE, at)) >= 0;) {
    const [, id, type, size] = /^(\w+) (\w+) (\d+)$/.exec(decoder.decode(snapshot.subarray(at, end))) ?? [];
    if (!id) break;
    snapshot[end] = NUL;
    const body = snapshot.subarray(end + 1, end + 1 + Number(size));
    const hashed = snapshot.subarray(at + id.length + 1, end + 1 + body.length);
    objects.push(hash(algorithm, hashed).then((real) => [`${type} ${real}`, body]));
    at = end + body.length + 2;
  }
  return new Map(await Promise.all(objects));
}

function whySkipped(path: string, type: number, bytes: Bytes | undefined): string | undefined {
  if (type === LINK) return "is a symbolic link";
  if (type === SUBMODULE) return "is a submodule";
  if (bytes && bytes.length < 200 && LFS_POINTER.test(decoder.decode(bytes))) return "is kept in Git LFS";
  return pathEscapeProblem(path);
}

/** The files of the commit or flat tree `id`. Undefined if any byte of them is missing or changed. */
export async function readSnapshot(
  snapshot: Bytes,
  id: string,
  location: string,
): Promise<SourceFiles | undefined> {
  const objects = await readObjects(snapshot, id.length === 40 ? "SHA-1" : "SHA-256");
  const commit = objects.get(`commit ${id}`);
  const trees = [{ prefix: "", id: commit ? decoder.decode(commit.subarray(5, 5 + id.length)) : id }];
  const [files, skipped]: [BundleFile[], Skipped[]] = [[], []];
  const count = countEntries(location);
  for (const { prefix, id } of trees) {
    const tree = objects.get(`tree ${id}`);
    if (!tree) return undefined;
    for (let at = 0; at < tree.length;) {
      const [space, end] = [tree.indexOf(SPACE, at), tree.indexOf(NUL, at)];
      if (space < 0 || end < space) return undefined;
      const mode = parseInt(decoder.decode(tree.subarray(at, space)), 8);
      const [path, type] = [prefix + decoder.decode(tree.subarray(space + 1, end)), mode & 0o170000];
      at = end + 1 + id.length / 2;
      const child = hex(tree.subarray(end + 1, at));
      const bytes = objects.get(`blob ${child}`);
      count(path.length + (bytes?.length ?? 0));
      if (isJunkFile(path)) continue;
      const reason = whySkipped(path, type, bytes);
      if (reason) skipped.push({ path, reason });
      else if (type === TREE) trees.push({ prefix: `${path}/`, id: child });
      else if (bytes) files.push({ path, bytes, executable: (mode & 0o100) !== 0 });
      else return undefined;
    }
  }
  return { files: files.sort((a, b) => compareText(a.path, b.path)), skipped };
}

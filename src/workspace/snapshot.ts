// Reads what a reference names. No link is followed, not even one that stays in the project.
import { Refusal, toRefusal } from "../refusal.ts";
import { sha256, sha256Bulk } from "../store/digest.ts";
import type { CheckedPath } from "../store/entry.ts";
import type { Host } from "../store/host.ts";
import { readAt } from "../store/open_file.ts";
import { compareText, decode } from "../text/strings.ts";
import { invalidReference, splitReference } from "./reference.ts";

/** A larger file is described, not read. */
const MAX_SNAPSHOT_BYTES = 1 << 20;
const SNIFFED_BYTES = 4096;

/** What a reference names at one moment. */
export type Snapshot =
  | { state: "file"; digest: string; bytes: Uint8Array }
  | { state: "huge"; digest: string; size: number }
  | { state: "folder"; digest: string; names: string[] }
  | { state: "gone" }
  | { state: "refused"; refusal: { message: string; hint: string } };

/** A saved test log is text, and its colours would only cost tokens. */
export function withoutColours(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[\d;]{0,20}[mK]/g, "");
}

/** The start of a file as text, or undefined if the file is binary. */
export function decodeHead(bytes: Uint8Array): string | undefined {
  const head = withoutColours(decode(bytes.subarray(0, SNIFFED_BYTES)));
  const odd = head.match(/\ufffd|[^\t\n\f\r -~\xa0-\uffff]/g)?.length ?? 0;
  return head.includes("\0") || odd > 8 + head.length / 10 ? undefined : head;
}

/** The whole text of a snapshot that has one. */
export function decodeSnapshot(snapshot: Snapshot): string | undefined {
  return snapshot.state === "file" && decodeHead(snapshot.bytes) !== undefined
    ? decode(snapshot.bytes)
    : undefined;
}

function linkRefusal(uri: string) {
  return invalidReference(uri, "goes through a symbolic link", "Register the real file instead.");
}

/** Opens the very file that was checked, so that a link swapped in meanwhile is noticed. */
function readChecked(uri: string, path: CheckedPath, checked: Deno.FileInfo): Uint8Array {
  using file = path.open();
  const opened = file.statSync();
  if (opened.ino !== checked.ino || opened.dev !== checked.dev) throw linkRefusal(uri);
  return readAt(file, 0, checked.size);
}

function folderSnapshot(path: CheckedPath): Snapshot {
  const names = path.list().map(({ name, kind }) => kind === "directory" ? `${name}/` : name);
  return { state: "folder", names: names.sort(compareText), digest: sha256(names.join("\n")) };
}

/** For one pass over a workspace: it checks each folder once. Needs read access to the project. */
export class SnapshotReader {
  private readonly roots = new Map<string, CheckedPath>();
  private readonly folders = new Set<string>();

  constructor(private readonly host: Host, private readonly maxBytes = MAX_SNAPSHOT_BYTES) {}

  /** Never throws: what cannot be read is `refused`, with the cause. */
  async read(uri: string): Promise<Snapshot> {
    try {
      const found = this.find(uri);
      if (!found) return { state: "gone" };
      const { path, info } = found;
      if (info.isDirectory) return folderSnapshot(path);
      if (!info.isFile) throw invalidReference(uri, "is not a file or folder", "Register a regular file.");
      if (info.size > this.maxBytes) {
        return { state: "huge", size: info.size, digest: `size-${info.size}-mtime-${info.mtime?.getTime()}` };
      }
      const bytes = readChecked(uri, path, info);
      return { state: "file", bytes, digest: await sha256Bulk(bytes) };
    } catch (error) {
      return { state: "refused", refusal: toRefusal(error) };
    }
  }

  /** For registering: refuses what is not there. */
  async require(uri: string): Promise<Extract<Snapshot, { digest: string }>> {
    const snapshot = await this.read(uri);
    if ("digest" in snapshot) return snapshot;
    if (snapshot.state === "gone") {
      throw invalidReference(uri, "does not exist", "Name it from the project's root, not from this folder.");
    }
    throw new Refusal("invalid_reference", snapshot.refusal.message, snapshot.refusal.hint);
  }

  private find(uri: string): { path: CheckedPath; info: Deno.FileInfo } | undefined {
    const { root, steps } = splitReference(this.host.roots, uri);
    let path = this.roots.get(root) ?? this.host.system.check(root);
    this.roots.set(root, path);
    for (const [at, step] of steps.entries()) {
      path = path.child(step);
      const last = at === steps.length - 1;
      if (!last && this.folders.has(path.real)) continue;
      const info = path.stat();
      if (info?.isSymlink) throw linkRefusal(uri);
      if (!info || last) return info && { path, info };
      this.folders.add(path.real);
    }
    const info = path.stat();
    return info && { path, info };
  }
}

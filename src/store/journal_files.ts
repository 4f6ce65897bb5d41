// The file operations that making a change and undoing it share.
import { sha256Bulk } from "./digest.ts";
import { Refusal } from "../refusal.ts";
import { orAbsent } from "./runtime.ts";
import type { System } from "./system.ts";

/** Well under the 256 open files that macOS allows by default. */
const OPEN_AT_ONCE = 128;

/** Opens each item's file and flushes a batch of them at once, which lets the disk merge the flushes. */
export async function flushTogether<T>(
  items: readonly T[],
  open: (item: T) => Deno.FsFile | undefined,
): Promise<void> {
  for (let at = 0; at < items.length; at += OPEN_AT_ONCE) {
    const files: Deno.FsFile[] = [];
    try {
      for (const item of items.slice(at, at + OPEN_AT_ONCE)) {
        const file = open(item);
        if (file) files.push(file);
      }
      for (const result of await Promise.allSettled(files.map((file) => file.sync()))) {
        if (result.status === "rejected") throw result.reason;
      }
    } finally {
      for (const file of files) file.close();
    }
  }
}

/** Makes the renames in these folders outlast a power cut. Windows cannot open a folder. */
export async function flushFolders(system: System, folders: Iterable<string>): Promise<void> {
  if (Deno.build.os === "windows") return;
  const locate = system.locator("read");
  try {
    await flushTogether(
      [...new Set(folders)].sort(),
      (folder) => orAbsent(() => Deno.openSync(locate(folder))),
    );
  } catch (error) {
    // Some network and shared-folder file systems cannot flush a folder.
    if (!/Invalid argument|not supported/i.test(String(error))) throw error;
  }
}

/** The SHA-256 of the file at a located path, null if nothing is there, and `other` for a link or a folder. */
export async function stateOf(real: string): Promise<string | null> {
  const info = orAbsent(() => Deno.lstatSync(real));
  if (!info) return null;
  return info.isFile ? await sha256Bulk(Deno.readFileSync(real)) : "other";
}

/** The folders above a store-relative path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Removes those of the folders that are empty, deepest first. One above the command's grants stays. */
export function removeEmptyFolders(system: System, folders: Iterable<string>): void {
  for (const folder of [...new Set(folders)].sort().reverse()) {
    try {
      if (system.kind(folder) === "directory" && system.list(folder).length === 0) system.remove(folder);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

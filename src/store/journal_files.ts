// The file operations that making a change and undoing it share.
import { basename, dirname, join } from "pathe";
import { unlessRefused } from "../refusal.ts";
import { sha256Bulk } from "./digest.ts";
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

/** Makes the renames in these folders outlast a power cut. Windows cannot open a folder, nor can a command one above its grants. */
export async function flushFolders(system: System, folders: Iterable<string>): Promise<void> {
  if (Deno.build.os === "windows") return;
  const batch = system.batch();
  try {
    await flushTogether(
      [...new Set(folders)].filter((folder) => system.allows(folder, "read")).sort(),
      (folder) => orAbsent(() => batch.checkEntry(folder).open()),
    );
  } catch (error) {
    // Some network and shared-folder file systems cannot flush a folder.
    if (!/Invalid argument|not supported/i.test(String(error))) throw error;
  }
}

/** The file's SHA-256, null if nothing is there, and `other` for a link or a folder. */
export async function fileState(system: System, path: string): Promise<string | null> {
  const file = system.checkEntry(path);
  const info = file.stat();
  if (!info) return null;
  return info.isFile ? await sha256Bulk(file.read()) : "other";
}

/** The folders above a step's path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The folders that these steps may leave empty. The top ones stay in any case. */
export function emptiedFolders(steps: readonly { path: string; after: string | null }[]): string[] {
  return steps.flatMap(({ path, after }) => after ? [] : foldersAbove(path).slice(1));
}

/** Removes those of the folders that are empty, deepest first. One above the command's grants stays. */
export function removeEmptyFolders(system: System, folders: Iterable<string>): void {
  for (const folder of [...new Set(folders)].sort().reverse()) {
    unlessRefused(() => {
      // Removing the target of a link would leave the link dangling.
      const real = system.locate(folder, "write");
      if (real !== folder && real !== join(system.locate(dirname(folder)), basename(folder))) return;
      if (system.kind(folder) === "directory" && system.list(folder).length === 0) system.remove(folder);
    });
  }
}

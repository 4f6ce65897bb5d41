import { join } from "pathe";
import type { Progress } from "../../store/host.ts";
import { writeAll } from "../../store/runtime.ts";
import type { System, WalkedEntry } from "../../store/system.ts";
import { MANIFEST } from "../places.ts";
import { type BundleFile, isStray, linkRefusal, specialFileRefusal } from "./files.ts";
import { Tally } from "./limits.ts";
import { requireManifestSize } from "./manifest_limits.ts";
import { isJunkFile } from "./paths.ts";

/** The regular files of a folder bundle, without junk files. None is read until all are within the limits. */
export function readFolder(system: System, dir: string): BundleFile[] {
  const tally = new Tally();
  const found: WalkedEntry[] = [];
  // A published bundle is often a repository of its own.
  const isWanted = ({ path }: WalkedEntry) => path !== ".git" && !isJunkFile(path);
  for (const entry of system.walk(dir, isWanted)) {
    const { path, kind, file } = entry;
    if (!isWanted(entry)) tally.add("stray files", 0);
    else if (kind === "symlink") throw linkRefusal(path);
    else if (kind === "other") throw specialFileRefusal(path);
    else if (kind === "directory") tally.add("folders", 0);
    else {
      const size = file.stat()?.size ?? 0;
      tally.add(isStray(path) ? "stray files" : "files", size);
      if (path === MANIFEST) requireManifestSize(size);
      found.push(entry);
    }
  }
  return found.map(({ path, file }) => ({ path, bytes: file.read() }));
}

/** Fills an absent or empty folder, in the order given. A failure leaves it as it was. */
export function writeFolder(
  system: System,
  dir: string,
  files: readonly BundleFile[],
  progress?: Progress,
): void {
  const existed = system.exists(dir);
  try {
    for (const [at, { path, bytes, executable }] of files.entries()) {
      progress?.(`Writing file ${at + 1} of ${files.length}`);
      using file = system.open(join(dir, path), {
        write: true,
        createNew: true,
        mode: executable ? 0o777 : 0o666,
      });
      writeAll(file, bytes);
    }
  } catch (error) {
    const made = existed ? new Set(files.map(({ path }) => join(dir, path.split("/")[0]!))) : [dir];
    for (const path of made) system.remove(path, { recursive: true });
    throw error;
  }
}

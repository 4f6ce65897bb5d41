import { Refusal } from "../refusal.ts";
import { formatBytes } from "../text/limits.ts";
import { compareText } from "../text/strings.ts";
import { orAbsent } from "./runtime.ts";

export type EntryKind = "file" | "directory" | "symlink" | "other";

export interface Entry {
  name: string;
  kind: EntryKind;
}

export function entryKind(info: { isFile: boolean; isDirectory: boolean; isSymlink: boolean }): EntryKind {
  return info.isSymlink ? "symlink" : info.isDirectory ? "directory" : info.isFile ? "file" : "other";
}

/** Refuses anything but a regular file (a pipe would hang, a link lead anywhere), and a file over `maxBytes`. */
export function readRegularFile(
  real: string,
  maxBytes: number,
  path = real,
): Uint8Array<ArrayBuffer> | undefined {
  const info = orAbsent(() => Deno.lstatSync(real));
  if (!info) return undefined;
  if (!info.isFile) {
    throw new Refusal("not-a-regular-file", `${path} is not a regular file`, "Put a file there.", path);
  }
  if (info.size > maxBytes) {
    const message = `${path} has ${formatBytes(info.size)}; the limit is ${formatBytes(maxBytes)}`;
    throw new Refusal(
      "file-too-large",
      message,
      "Shorten or split the file. keryx has not changed it.",
      path,
    );
  }
  return orAbsent(() => Deno.readFileSync(real));
}

/**
 * A path whose folders `System` has checked for links, so that bulk reading need not check them for every file.
 * The last step is not checked: look at `stat()` or the listed kind before reading or descending.
 */
export class CheckedPath {
  constructor(readonly real: string) {}

  /** Does not follow a link. */
  stat(): Deno.FileInfo | undefined {
    return orAbsent(() => Deno.lstatSync(this.real));
  }

  read(): Uint8Array<ArrayBuffer> {
    return Deno.readFileSync(this.real);
  }

  readLink(): string {
    return Deno.readLinkSync(this.real);
  }

  /** For reading. The caller closes it. */
  open(): Deno.FsFile {
    return Deno.openSync(this.real);
  }

  /** In no order; empty if the folder is absent. */
  listUnsorted(): Deno.DirEntry[] {
    return orAbsent(() => [...Deno.readDirSync(this.real)]) ?? [];
  }

  /** Sorted by name; empty if the folder is absent. */
  list(): Entry[] {
    return this.listUnsorted()
      .map((entry) => ({ name: entry.name, kind: entryKind(entry) }))
      .sort((a, b) => compareText(a.name, b.name));
  }

  watch(): Deno.FsWatcher {
    return Deno.watchFs(this.real);
  }

  child(name: string): CheckedPath {
    return new CheckedPath(`${this.real}/${name}`);
  }
}

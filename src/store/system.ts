import { basename, dirname, join, normalize } from "pathe";
import { randomHex } from "./digest.ts";
import { locate, type Mount, mountOf } from "./mounts.ts";
import { TEMP_SUFFIX } from "./paths.ts";
import { Refusal } from "../refusal.ts";
import { lockWithin, orAbsent, writeAll } from "./runtime.ts";
import { compareText, decode, encode } from "../text/strings.ts";

export type EntryKind = "file" | "directory" | "symlink" | "other";

export interface Entry {
  name: string;
  kind: EntryKind;
}

export interface WalkedEntry extends Entry {
  /** Relative to the walked folder. */
  path: string;
  /** Already checked for links, so a bulk reader may hand it straight to the runtime. */
  real: string;
}

export interface WriteOptions {
  /** The file's mode. By default a replaced file keeps its own. */
  mode?: number;
  /** The mode of folders created on the way. */
  dirMode?: number;
}

export interface LockOptions extends WriteOptions {
  /** Removes the lock's file afterwards, and its folder if that is then empty. */
  transient?: boolean;
}

/** For files that only their owner may read. */
export const PRIVATE: WriteOptions = { mode: 0o600, dirMode: 0o700 };

function kindOf(info: { isFile: boolean; isDirectory: boolean; isSymlink: boolean }): EntryKind {
  return info.isSymlink ? "symlink" : info.isDirectory ? "directory" : info.isFile ? "file" : "other";
}

function listReal(dir: string): Entry[] {
  return (orAbsent(() => [...Deno.readDirSync(dir)]) ?? [])
    .map((entry) => ({ name: entry.name, kind: kindOf(entry) }))
    .sort((a, b) => compareText(a.name, b.name));
}

function* walkReal(
  dir: string,
  prefix: string,
  enter: (entry: WalkedEntry) => boolean,
): Generator<WalkedEntry> {
  for (const { name, kind } of listReal(dir)) {
    const entry = { name, kind, path: prefix + name, real: `${dir}/${name}` };
    yield entry;
    if (kind === "directory" && enter(entry)) yield* walkReal(entry.real, `${entry.path}/`, enter);
  }
}

/**
 * The contained file system. Every path is absolute and must lie in one of the command's grants, with no
 * link leading out. Readers return undefined (or nothing) only for what is absent.
 */
export class System {
  private readonly mounts: readonly Mount[];

  constructor(mounts: readonly Mount[]) {
    // A grant on one file covers its temporary name, which the journal uses by itself.
    const temporary = mounts.filter(({ access }) => access === "write-file").map((mount): Mount => (
      { ...mount, path: mount.path + TEMP_SUFFIX, real: mount.real + TEMP_SUFFIX, access: "write" }
    ));
    this.mounts = [...mounts, ...temporary];
  }

  /** The checked real path, for a runtime call that this class does not wrap. */
  locate(path: string, access: "read" | "write" = "read"): string {
    return locate(this.mounts, path, access === "write");
  }

  /**
   * For bulk work: a `locate` that checks a folder's links once for a run of its entries. A link at the last
   * step is neither followed nor refused, so hand the result only to calls that do not follow one.
   */
  locator(access: "read" | "write"): (path: string) => string {
    const granted = new Set(this.mounts.map((mount) => mount.path));
    let last: { folder: string; real: string } | undefined;
    return (path) => {
      const cut = path.lastIndexOf("/");
      if (granted.has(path) || /[\\/]\.{0,2}$/.test(path)) return this.locate(path, access);
      const folder = path.slice(0, cut);
      if (last?.folder !== folder) last = { folder, real: this.locate(folder, access) };
      return last.real + path.slice(cut);
    };
  }

  /** Follows links that stay inside the grant. */
  stat(path: string): Deno.FileInfo | undefined {
    return orAbsent(() => Deno.lstatSync(this.locate(path)));
  }

  exists(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  /** What is at `path` itself: a link there is reported, not followed. */
  kind(path: string): EntryKind | undefined {
    const info = orAbsent(() => Deno.lstatSync(this.locateEntry(path, "read")));
    return info && kindOf(info);
  }

  /** Refuses anything but a regular file (a pipe would hang), and a file over `maxBytes`. */
  readBytes(path: string, maxBytes = Infinity): Uint8Array<ArrayBuffer> | undefined {
    const real = this.locate(path);
    const info = orAbsent(() => Deno.lstatSync(real));
    if (!info) return undefined;
    if (!info.isFile) {
      throw new Refusal("not-a-regular-file", `${path} is not a regular file`, "Put a file there.", path);
    }
    if (info.size > maxBytes) {
      const message = `${path} has ${info.size} bytes; the limit is ${maxBytes}`;
      throw new Refusal("file-too-large", message, "Shorten or split the file.", path);
    }
    return orAbsent(() => Deno.readFileSync(real));
  }

  /** The text without its byte order mark. To edit a file and keep its bytes, use `readBytes`. */
  readText(path: string, maxBytes = Infinity): string | undefined {
    const bytes = this.readBytes(path, maxBytes);
    return bytes && decode(bytes);
  }

  /** Sorted by name; empty if the folder is absent. */
  list(dir: string): Entry[] {
    return listReal(this.locate(dir));
  }

  /** Everything below `dir`, sorted, parents first. Links are reported and never followed. */
  walk(dir: string, enter: (dir: WalkedEntry) => boolean = () => true): Generator<WalkedEntry> {
    return walkReal(this.locate(dir), "", enter);
  }

  /** Opens a file, creating its folders if the file may be created. The caller closes it. */
  open(path: string, options: Deno.OpenOptions & WriteOptions): Deno.FsFile {
    const writing = options.write || options.append;
    const real = this.locate(path, writing ? "write" : "read");
    if (!options.create && !options.createNew) return Deno.openSync(real, options);
    return orAbsent(() => Deno.openSync(real, options)) ??
      (this.makeParent(path, options.dirMode), Deno.openSync(real, options));
  }

  /** Replaces the file whole or not at all: temporary file, flush, rename. */
  write(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
    const real = this.locate(path, "write");
    const temp = this.stage(path, data, options);
    try {
      Deno.renameSync(temp, real);
    } catch (error) {
      Deno.removeSync(temp);
      throw error;
    }
  }

  /** Creates the file with its whole content, unless it exists. True if this call created it. */
  create(path: string, data: string | Uint8Array, options: WriteOptions = {}): boolean {
    const real = this.locate(path, "write");
    const temp = this.stage(path, data, options);
    try {
      // Unlike a rename, a hard link fails if the name is taken.
      Deno.linkSync(temp, real);
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
      throw error;
    } finally {
      Deno.removeSync(temp);
    }
  }

  mkdir(path: string, mode?: number): void {
    Deno.mkdirSync(this.locate(path, "write"), { recursive: true, mode });
  }

  /** Removes a file, a link (not its target) or a folder. False if nothing was there. */
  remove(path: string, options: { recursive?: boolean } = {}): boolean {
    return orAbsent(() => (Deno.removeSync(this.locateEntry(path, "write"), options), true)) ?? false;
  }

  rename(from: string, to: string): void {
    const [source, target] = [this.locateEntry(from, "write"), this.locateEntry(to, "write")];
    if (orAbsent(() => (Deno.renameSync(source, target), true))) return;
    this.makeParent(to);
    Deno.renameSync(source, target);
  }

  /** Runs `action` under an exclusive `flock`, which a killed process cannot leave behind. Not re-entrant. */
  async withLock<T>(path: string, action: () => T | Promise<T>, options: LockOptions = {}): Promise<T> {
    const file = await this.lock(path, options);
    try {
      return await action();
    } finally {
      if (options.transient) this.removeLock(path);
      file.close();
    }
  }

  /** Takes an exclusive lock that lasts until the returned file is closed. Undefined if it stays taken for `ms`. */
  async tryLock(path: string, ms: number): Promise<Deno.FsFile | undefined> {
    const file = this.open(path, { ...PRIVATE, write: true, create: true });
    if (await lockWithin(file, ms)) return file;
    file.close();
  }

  private async lock(path: string, options: WriteOptions): Promise<Deno.FsFile> {
    const open = () => this.open(path, { ...options, write: true, create: true });
    for (;;) {
      // The last holder may be removing the folder just now.
      const file = orAbsent(open) ?? open();
      try {
        await file.lock(true);
        // A lock on a file that was removed meanwhile keeps nobody out.
        if (file.statSync().ino === this.stat(path)?.ino) return file;
      } catch (error) {
        file.close();
        throw error;
      }
      file.close();
    }
  }

  private removeLock(path: string): void {
    // There a waiter could not tell that its file is gone.
    if (Deno.build.os === "windows") return;
    try {
      this.remove(path);
      this.remove(dirname(path));
    } catch {
      // The folder is in use, or above the grants. What stays does no harm.
    }
  }

  /** Like `locate`, but does not follow a link at the last step. */
  private locateEntry(path: string, access: "read" | "write"): string {
    const mount = mountOf(this.mounts, normalize(path), access === "write");
    return mount.path === normalize(path)
      ? mount.real
      : join(this.locate(dirname(path), access), basename(path));
  }

  private isSingleFile(path: string): boolean {
    return mountOf(this.mounts, normalize(path), true).access === "write-file";
  }

  private makeParent(path: string, mode?: number): void {
    const real = this.locate(path, "write");
    if (!this.isSingleFile(path)) return Deno.mkdirSync(dirname(real), { recursive: true, mode });
    // The parent is not granted, but making the temporary name as a folder makes its parents too.
    // So a dry run or a refusal leaves no empty folder behind.
    Deno.mkdirSync(real + TEMP_SUFFIX, { recursive: true, mode });
    Deno.removeSync(real + TEMP_SUFFIX);
  }

  /** Writes a temporary sibling and returns its real path. A caller with many files flushes them together. */
  stage(path: string, data: string | Uint8Array, options: WriteOptions, flush = true): string {
    const real = this.locate(path, "write");
    const single = this.isSingleFile(path);
    const temp = single ? real + TEMP_SUFFIX : `${dirname(real)}/.${randomHex(8)}${TEMP_SUFFIX}`;
    if (single) orAbsent(() => Deno.removeSync(temp));
    const mode = options.mode ?? orAbsent(() => Deno.lstatSync(real).mode) ?? undefined;
    const open = () => Deno.openSync(temp, { write: true, createNew: true, mode });
    const file = orAbsent(open) ?? (this.makeParent(path, options.dirMode), open());
    try {
      writeAll(file, encode(data));
      // The umask narrowed the mode at creation.
      if (mode !== undefined && Deno.build.os !== "windows") Deno.chmodSync(temp, mode & 0o7777);
      if (flush) file.syncSync();
      return temp;
    } catch (error) {
      Deno.removeSync(temp);
      throw error;
    } finally {
      file.close();
    }
  }
}

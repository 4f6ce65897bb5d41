import { basename, dirname, join, normalize } from "pathe";
import { errorMessage } from "../refusal.ts";
import { MAX_WHOLE_FILE_BYTES } from "../text/limits.ts";
import { decode, encode } from "../text/strings.ts";
import { randomHex } from "./digest.ts";
import { CheckedPath, type Entry, type EntryKind, entryKind, readRegularFile } from "./entry.ts";
import { findMount, locate, type Mount } from "./mounts.ts";
import { isWithin, TEMP_SUFFIX } from "./paths.ts";
import { isAbsent, lockWithin, orAbsent, writeAll } from "./runtime.ts";

export interface WalkedEntry extends Entry {
  /** Relative to the walked folder. */
  path: string;
  file: CheckedPath;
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

function* walkFolder(
  dir: CheckedPath,
  prefix: string,
  enter: (entry: WalkedEntry) => boolean,
): Generator<WalkedEntry> {
  for (const { name, kind } of dir.list()) {
    const entry = { name, kind, path: prefix + name, file: dir.child(name) };
    yield entry;
    if (kind === "directory" && enter(entry)) yield* walkFolder(entry.file, `${entry.path}/`, enter);
  }
}

/**
 * The contained file system. Every path is absolute and must lie in one of the command's grants, with no
 * link leading out. Readers return undefined (or nothing) only for what is absent.
 */
export class System {
  private readonly mounts: readonly Mount[];

  /** `checkedFolders` is for `batch`. */
  constructor(
    private readonly granted: readonly Mount[],
    private readonly checkedFolders?: Map<string, string>,
  ) {
    // A grant on one file covers its temporary name, which the journal uses by itself.
    const temporary = granted.filter(({ access }) => access === "write-file").map((mount): Mount => (
      { ...mount, path: mount.path + TEMP_SUFFIX, real: mount.real + TEMP_SUFFIX, access: "write" }
    ));
    this.mounts = [...granted, ...temporary];
  }

  /** Where the path really is, with its links checked and followed. */
  locate(path: string, access: "read" | "write" = "read"): string {
    return locate(this.mounts, path, access === "write");
  }

  /** Whether the command's grants cover the path. A link that leads out of them is still refused. */
  allows(path: string, access: "read" | "write"): boolean {
    return this.mounts.some((mount) =>
      (access === "read" || mount.access !== "read") && isWithin(mount.path, path)
    );
  }

  /** For one pass over many files: a copy that checks each folder for links only once. */
  batch(): System {
    return new System(this.granted, new Map());
  }

  /** Follows links that stay inside the grant. */
  check(path: string): CheckedPath {
    return new CheckedPath(this.locate(path));
  }

  /** Like `check`, but does not follow a link at the last step. */
  checkEntry(path: string, access: "read" | "write" = "read"): CheckedPath {
    return new CheckedPath(this.locateEntry(path, access));
  }

  /** Follows links that stay inside the grant. */
  stat(path: string): Deno.FileInfo | undefined {
    return this.check(path).stat();
  }

  exists(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  /** What is at `path` itself: a link there is reported, not followed. */
  kind(path: string): EntryKind | undefined {
    const info = this.checkEntry(path).stat();
    return info && entryKind(info);
  }

  /** Refuses anything but a regular file (a pipe would hang), and a file over `maxBytes`. */
  readBytes(path: string, maxBytes = MAX_WHOLE_FILE_BYTES): Uint8Array<ArrayBuffer> | undefined {
    return readRegularFile(this.locate(path), maxBytes, path);
  }

  /** The text without its byte order mark. To edit a file and keep its bytes, use `readBytes`. */
  readText(path: string, maxBytes = MAX_WHOLE_FILE_BYTES): string | undefined {
    const bytes = this.readBytes(path, maxBytes);
    return bytes && decode(bytes);
  }

  /** Sorted by name; empty if the folder is absent. */
  list(dir: string): Entry[] {
    return this.check(dir).list();
  }

  /** Everything below `dir`, sorted, parents first. Links are reported and never followed. */
  walk(dir: string, enter: (dir: WalkedEntry) => boolean = () => true): Generator<WalkedEntry> {
    return walkFolder(this.check(dir), "", enter);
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
    const temp = this.writeFlushed(path, data, options);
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
    const temp = this.writeFlushed(path, data, options);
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

  /** Gives a file a second name. */
  link(from: string, to: string): void {
    Deno.linkSync(this.locate(from, "write"), this.locate(to, "write"));
  }

  /**
   * Writes `path` + `TEMP_SUFFIX` and returns it open, so that a caller with many files can flush them together.
   * Here a given mode is narrowed by the umask.
   */
  stage(path: string, data: Uint8Array, options: WriteOptions): Deno.FsFile {
    const real = this.locateEntry(path, "write");
    const exactMode = options.mode === undefined
      ? new CheckedPath(real).stat()?.mode ?? undefined
      : undefined;
    return this.writeTemporary(path, real + TEMP_SUFFIX, data, options, exactMode);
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

  private locateEntry(path: string, access: "read" | "write"): string {
    const clean = normalize(path);
    const mount = findMount(this.mounts, clean, access === "write");
    if (mount.path === clean) return mount.real;
    const key = `${access} ${dirname(clean)}`;
    const folder = this.checkedFolders?.get(key) ?? this.locate(dirname(clean), access);
    this.checkedFolders?.set(key, folder);
    return join(folder, basename(clean));
  }

  private isSingleFile(path: string): boolean {
    return findMount(this.mounts, normalize(path), true).access === "write-file";
  }

  private makeParent(path: string, mode?: number): void {
    const real = this.locate(path, "write");
    if (!this.isSingleFile(path)) return Deno.mkdirSync(dirname(real), { recursive: true, mode });
    // The parent is not granted, but making the temporary name as a folder makes its parents too.
    // So a dry run or a refusal leaves no empty folder behind.
    Deno.mkdirSync(real + TEMP_SUFFIX, { recursive: true, mode });
    Deno.removeSync(real + TEMP_SUFFIX);
  }

  /** Writes a temporary sibling, flushes it and returns its real path. */
  private writeFlushed(path: string, data: string | Uint8Array, options: WriteOptions): string {
    const target = new CheckedPath(this.locate(path, "write"));
    const temp = (this.isSingleFile(path) ? target.real : `${dirname(target.real)}/.${randomHex(8)}`) +
      TEMP_SUFFIX;
    const file = this.writeTemporary(
      path,
      temp,
      data,
      options,
      options.mode ?? target.stat()?.mode ?? undefined,
    );
    try {
      file.syncSync();
      return temp;
    } catch (error) {
      Deno.removeSync(temp);
      throw error;
    } finally {
      file.close();
    }
  }

  private writeTemporary(
    path: string,
    temp: string,
    data: string | Uint8Array,
    { mode, dirMode }: WriteOptions,
    exactMode: number | undefined,
  ): Deno.FsFile {
    // `createNew` follows no link that may be waiting under this name.
    const create = () => Deno.openSync(temp, { write: true, createNew: true, mode: exactMode ?? mode });
    let file: Deno.FsFile;
    try {
      file = create();
    } catch (error) {
      if (isAbsent(error)) this.makeParent(path, dirMode);
      else if (error instanceof Deno.errors.AlreadyExists) Deno.removeSync(temp);
      else throw error;
      file = create();
    }
    try {
      writeAll(file, encode(data));
      // The umask narrowed the mode at creation.
      if (exactMode !== undefined && Deno.build.os !== "windows") Deno.chmodSync(temp, exactMode & 0o7777);
      return file;
    } catch (error) {
      file.close();
      Deno.removeSync(temp);
      // The runtime names no path for an open file.
      throw new Error(`${errorMessage(error)}, write '${path}'`, { cause: error });
    }
  }
}

// Looks at what a store holds where a bundle's files would go. Only reads.
import { sha256Bulk } from "../../store/digest.ts";
import { storePath } from "../../store/journal_place.ts";
import type { Store } from "../../store/host.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import { type Scope, scopeRoot } from "../../store/roots.ts";
import type { Entry } from "../../store/entry.ts";
import type { System } from "../../store/system.ts";
import { fold } from "../format/paths.ts";

export interface Target {
  /** As spelled on disk, as far as it exists: `Naming.md` and `naming.md` are one file on every system. */
  path: string;
  file?: { bytes: Uint8Array; sha256: string; mode: number | null };
}

function unreadable(path: string, cause: string): Refusal {
  return new Refusal(
    "target-unreadable",
    `${path} ${cause}`,
    "Fix it or move it away, then try again.",
    path,
  );
}

/** Lists each folder once, however many files go into it. */
export class Targets {
  private readonly listings = new Map<string, Map<string, Entry[]>>();
  private readonly batch: System;

  /** `vacated`: files, as spelled on disk, that the change removes first. */
  constructor(
    private readonly store: Store,
    private readonly scope: Scope,
    private readonly vacated: ReadonlySet<string> = new Set(),
  ) {
    this.batch = store.system.batch();
  }

  /** A refusal where a link, or something other than a file, is in the way. */
  async at(wanted: string): Promise<Target | Refusal> {
    try {
      const { path, exists } = this.resolve(wanted);
      if (!exists) return { path };
      const file = this.batch.checkEntry(this.full(path));
      const [bytes, mode] = [file.read(), file.stat()?.mode ?? null];
      return { path, file: { bytes, mode, sha256: await sha256Bulk(bytes) } };
    } catch (error) {
      return error instanceof Refusal ? error : unreadable(wanted, `cannot be read: ${errorMessage(error)}`);
    }
  }

  private full(path: string): string {
    const { roots } = this.store;
    return path === "" ? scopeRoot(roots, this.scope) : storePath(roots, this.scope, path);
  }

  private find(folder: string, name: string): Entry | undefined {
    let listing = this.listings.get(folder);
    if (!listing) {
      listing = Map.groupBy(this.store.system.list(this.full(folder)), (entry) => fold(entry.name));
      this.listings.set(folder, listing);
    }
    const alike = listing.get(fold(name));
    // The store's own top names are granted only in their exact spelling.
    return alike?.find((entry) => entry.name === name) ?? (folder === "" ? undefined : alike?.[0]);
  }

  /** Whether nothing is left of a file or folder once the vacated files are gone. */
  private isVacated(path: string, { kind }: Entry): boolean {
    if (kind !== "directory" || this.vacated.size === 0) return this.vacated.has(path);
    const files = [...this.store.system.walk(this.full(path))].filter(({ kind }) => kind !== "directory");
    return files.every((file) => this.vacated.has(`${path}/${file.path}`));
  }

  private resolve(wanted: string): { path: string; exists: boolean } {
    const names = wanted.split("/");
    for (const [depth, name] of names.entries()) {
      // In a linked worktree `data/` is the main checkout's, and need not be here.
      if (depth === 0 && name === "data") continue;
      const entry = this.find(names.slice(0, depth).join("/"), name);
      if (!entry) return { path: names.join("/"), exists: false };
      names[depth] = entry.name;
      const [here, isLast] = [names.slice(0, depth + 1).join("/"), depth === names.length - 1];
      if (entry.kind === "symlink") {
        const hint = "Replace the link with a real file or folder, then try again.";
        throw new Refusal("symlink-refused", `${this.full(here)} is a symbolic link`, hint, here);
      }
      if (entry.kind === (isLast ? "file" : "directory")) continue;
      if (this.isVacated(here, entry)) return { path: names.with(depth, name).join("/"), exists: false };
      throw unreadable(here, `is in the way: it is not a ${isLast ? "regular file" : "folder"}`);
    }
    return { path: names.join("/"), exists: true };
  }
}

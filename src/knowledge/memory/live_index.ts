import type { ClientId } from "../../clients/registry.ts";
import type { Store } from "../../store/host.ts";
import { memoryDir } from "../../store/layout.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { FolderWatch } from "../../store/watch.ts";
import { compareText } from "../../text/strings.ts";
import { SearchIndex } from "../search.ts";
import { currentChecker, isMeantFor } from "./recall.ts";
import { type MemoryEntry, type MemoryProblem, readEntry, scanMemory } from "./scan.ts";
import { type SearchView, searchView, toSearchable } from "./views.ts";

/** Up to this many files, reading them all is quick, and right on a file system that reports no changes too. */
const MAX_UNWATCHED_FILES = 200;

interface Folder {
  scope: Scope;
  dir: string;
  watch: FolderWatch;
  /** As of the last whole scan. A small folder is not watched. */
  isSmall?: boolean;
  /** What each path held when it was last read. */
  seen: Map<string, MemoryEntry>;
  problems: Map<string, MemoryProblem>;
}

/** Memory search for a long-running server. After the first search, only changed entries are indexed again. */
export class LiveMemory {
  private readonly index = new SearchIndex<ReturnType<typeof toSearchable>>();
  private readonly folders: Folder[];

  constructor(private readonly host: Store) {
    this.folders = selectScopes(host.roots).map((scope) => {
      const dir = memoryDir(host.roots, scope);
      return { scope, dir, watch: new FolderWatch(host.system, dir), seen: new Map(), problems: new Map() };
    });
  }

  /** Only current entries that this client may read. */
  search(query: string, options: { client?: ClientId; scope?: Scope; limit: number }): SearchView {
    const folders = this.folders.filter(({ scope }) => scope === (options.scope ?? scope));
    for (const folder of folders) this.refresh(folder);
    const isCurrent = new Map(folders.map(({ scope }) => [scope, currentChecker(this.host, scope)]));
    const hits = this.index.search(
      query,
      options.limit,
      ({ entry }) => isMeantFor(entry, options.client) && isCurrent.get(entry.scope)?.(entry) === true,
    );
    const problems = folders.flatMap((folder) => [...folder.problems.values()]);
    return searchView(this.host.roots, query, hits, problems.sort((a, b) => compareText(a.path, b.path)));
  }

  private refresh(folder: Folder): void {
    const files = folder.watch.take()?.map((path) => path.split("/"));
    try {
      if (files?.every((steps) => steps.length === 2)) {
        return files.forEach(([type, name]) => this.reread(folder, type!, name!));
      }
    } catch {
      // The whole scan names what could not be read.
    }
    this.rescan(folder);
  }

  private rescan(folder: Folder): void {
    // Always anew: the old watch may be on folders that have since been replaced.
    if (!folder.isSmall) folder.watch.start();
    const { entries, problems } = scanMemory(this.host, folder.scope);
    folder.isSmall = entries.length + problems.length <= MAX_UNWATCHED_FILES;
    if (folder.isSmall) folder.watch.close();
    const present = new Set(entries.map(({ path }) => path));
    for (const path of folder.seen.keys()) if (!present.has(path)) this.put(folder, path, undefined);
    for (const entry of entries) this.put(folder, entry.path, entry);
    folder.problems = new Map(problems.map((problem) => [problem.path, problem]));
  }

  private reread(folder: Folder, type: string, name: string): void {
    const path = `${folder.dir}/${type}/${name}`;
    const kind = this.host.system.kind(path);
    const read = kind && readEntry(this.host.system, folder, type, { name, kind });
    folder.problems.delete(path);
    if (read && "reason" in read) folder.problems.set(path, read);
    this.put(folder, path, read && "source" in read ? read : undefined);
  }

  private put({ seen }: Folder, path: string, entry: MemoryEntry | undefined): void {
    if (seen.get(path)?.source === entry?.source) return;
    if (entry) {
      seen.set(path, entry);
      this.index.set(toSearchable(entry));
    } else {
      seen.delete(path);
      this.index.delete(path);
    }
  }
}

import { WATCH_BURST_EVENTS } from "./runtime.ts";
import type { System } from "./system.ts";

const BURST_GAP_MS = 20;

/** Collects the paths that change below a folder, which may not exist yet, or be replaced. */
export class FolderWatch {
  private watcher?: Deno.FsWatcher;
  private changed = new Set<string>();
  private lost = false;
  private burst = 0;
  private quiet?: ReturnType<typeof setTimeout>;

  constructor(private readonly system: System, private readonly dir: string) {}

  /** The relative paths changed since the last call, or undefined where anything may have changed. */
  take(): Set<string> | undefined {
    // The event that was lost may be that of the folder's own removal, after which the watcher sees nothing.
    if (this.lost) this.close();
    const known = this.watcher && this.changed;
    this.changed = new Set();
    this.lost = false;
    if (!this.watcher) this.start();
    return known;
  }

  close(): void {
    clearTimeout(this.quiet);
    this.burst = 0;
    this.watcher?.close();
    this.watcher = undefined;
  }

  private async start(): Promise<void> {
    let watcher: Deno.FsWatcher | undefined;
    try {
      const folder = this.system.check(this.dir);
      const { real } = folder;
      watcher = this.watcher = folder.watch();
      for await (const event of watcher) {
        if (event.kind !== "access" && event.paths.includes(real)) break;
        this.note(event, real);
      }
    } catch {
      // The folder is absent, or the system has no watches left. Until that ends, `take` knows nothing.
    }
    if (this.watcher === watcher) this.watcher = undefined;
  }

  private note({ kind, flag, paths }: Deno.FsEvent, real: string): void {
    if (flag === "rescan" || ++this.burst >= WATCH_BURST_EVENTS) this.lost = true;
    clearTimeout(this.quiet);
    this.quiet = setTimeout(() => this.burst = 0, BURST_GAP_MS);
    if (kind === "access" || this.lost) return;
    for (const path of paths) this.changed.add(path.slice(real.length + 1).replaceAll("\\", "/"));
  }
}

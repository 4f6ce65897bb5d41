import { attempt } from "./peek.ts";
import { WATCH_QUEUE_EVENTS } from "./runtime.ts";
import type { System } from "./system.ts";

const QUIET_MS = 10;

/** Collects the paths that change below a folder, until it can no longer be sure of them. */
export class FolderWatch {
  private watcher?: Deno.FsWatcher;
  private collecting?: Promise<void>;
  private identity?: string;
  private changed = new Set<string>();
  private burst = 0;
  private quiet?: ReturnType<typeof setTimeout>;

  constructor(private readonly system: System, private readonly dir: string) {}

  /** Tries to watch the folder as it is now. Call it before reading the folder, so that no change falls between. */
  start(): void {
    this.close();
    // Until the old watcher has ended, Deno 2 would share its watch, which may be on a folder that is gone.
    if (this.collecting) return;
    this.identity = this.identify();
    try {
      const folder = this.system.check(this.dir);
      this.watcher = folder.watch();
      this.collecting = this.collect(this.watcher, folder.real).finally(() => this.collecting = undefined);
    } catch {
      // The folder is absent, or the system has no watches left. Then `take` knows nothing.
    }
  }

  /** The relative paths changed since the last call, or undefined where anything may have changed. */
  take(): string[] | undefined {
    // No event tells that a parent was moved, or that the folder was removed while a process is still in it.
    if (!this.watcher || this.identify() !== this.identity) return undefined;
    const changed = [...this.changed];
    this.changed.clear();
    return changed;
  }

  close(): void {
    clearTimeout(this.quiet);
    this.burst = 0;
    this.changed.clear();
    this.watcher?.close();
    this.watcher = undefined;
  }

  private identify(): string | undefined {
    const info = attempt(() => this.system.stat(this.dir));
    // A new folder often gets the number of the one just removed.
    return info && `${info.dev} ${info.ino} ${info.birthtime?.getTime()}`;
  }

  private async collect(watcher: Deno.FsWatcher, real: string): Promise<void> {
    try {
      for await (const { kind, flag, paths } of watcher) {
        if (this.watcher !== watcher) return;
        if (flag === "rescan" || this.mayHaveLostEvents()) return this.close();
        if (kind === "access") continue;
        for (const path of paths) this.changed.add(path.slice(real.length + 1).replaceAll("\\", "/"));
      }
    } catch {
      // A watcher that failed is like one that ended.
    }
    if (this.watcher === watcher) this.close();
  }

  /** Counts an event. None is dropped unless a whole queue of them arrives with no quiet moment between. */
  private mayHaveLostEvents(): boolean {
    clearTimeout(this.quiet);
    // Two waits: after a long search or a stall, the first may end ahead of events that are already queued.
    this.quiet = setTimeout(() => this.quiet = setTimeout(() => this.burst = 0, QUIET_MS), QUIET_MS);
    return ++this.burst >= WATCH_QUEUE_EVENTS;
  }
}

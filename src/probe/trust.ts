// What in the work folder is the operator's. A folder that they named is all theirs; the default one lies in the
// project, where a clone, a pull or an archive can put jobs, reports, proposals and instructions.
import { sha256 } from "../store/digest.ts";
import type { Store } from "../store/host.ts";
import { trustEntriesPath } from "../store/layout.ts";
import { formatJsonLines, writeJsonLines } from "../store/jsonl.ts";
import { PRIVATE } from "../store/system.ts";
import { isOwnFile, readTrusted, type TrustEntries, trustLines } from "../store/trust.ts";
import { sortedJson } from "../text/strings.ts";
import { Refusal } from "../refusal.ts";

export type WorkKind = "job" | "report" | "proposal";

/** Does not depend on the order of keys, which a schema changes. */
const digestWork = (content: unknown) => sha256(sortedJson(content));

export function workEntry(kind: WorkKind, id: string, content: unknown): TrustEntries {
  return { [`${kind} ${id}`]: content === undefined ? null : digestWork(content) };
}

export class WorkTrust {
  private loaded?: Map<string, string>;
  private isDirty = false;
  private flushed: Promise<void> = Promise.resolve();

  constructor(private readonly store: Store, private readonly isNamed: boolean) {}

  private get entries(): Map<string, string> {
    return this.loaded ??= readTrusted(this.store, "probe");
  }

  /** Whether this is the work that the service recorded. With no content, whether there is any of that id. */
  owns(kind: WorkKind, id: string, content?: unknown): boolean {
    if (this.isNamed) return true;
    const digest = this.entries.get(`${kind} ${id}`);
    return digest !== undefined && (content === undefined || digest === digestWork(content));
  }

  ownsFile(path: string): boolean {
    return this.isNamed || isOwnFile(this.store, this.entries, path);
  }

  /** Call before the work is written to the folder, and with no content once it is done: then it cannot be replayed. */
  record(kind: WorkKind, id: string, content: unknown): void {
    this.append(workEntry(kind, id, content));
  }

  /** Outlasts a kill at once, and a power cut after `flush`. */
  append(entries: TrustEntries): void {
    if (this.isNamed) return;
    using file = this.open();
    writeJsonLines(file, trustLines(entries));
    for (const [name, value] of Object.entries(entries)) {
      if (value === null) this.entries.delete(name);
      else this.entries.set(name, value);
    }
    this.isDirty = true;
  }

  /** Callers that arrive together share one flush. */
  flush(): Promise<void> {
    return this.flushed = this.flushed.catch(() => {}).then(async () => {
      if (!this.isDirty) return;
      using file = this.open();
      this.isDirty = false;
      await file.sync();
    });
  }

  /** Drops the lines of finished work, and takes in what `keryx trust` has added. */
  compact(): void {
    if (this.isNamed) return;
    const { system, roots } = this.store;
    this.loaded = undefined;
    const path = trustEntriesPath(roots, "probe");
    if (!system.exists(path)) return;
    system.write(path, formatJsonLines(trustLines(Object.fromEntries(this.entries))), PRIVATE);
  }

  private open(): Deno.FsFile {
    const { system, roots } = this.store;
    const path = trustEntriesPath(roots, "probe");
    return system.open(path, { ...PRIVATE, read: true, append: true, create: true });
  }
}

export function notTrusted(what: string): Refusal {
  const hint = "Run `keryx trust` in the project, then start the service again.";
  return new Refusal("not-trusted", `${what} was not made by this service`, hint);
}

import { basename, dirname, join } from "pathe";
import { type Editable, editable } from "../../text/editable.ts";
import { flushTogether } from "../../store/journal_files.ts";
import { ancestors } from "../../store/paths.ts";
import { Refusal } from "../../refusal.ts";
import type { System } from "../../store/system.ts";

/** No settings or instruction file is this large. */
const MAX_TEXT_BYTES = 8 << 20;

export interface Change {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
  mode?: number;
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (a !== undefined && a.length === b?.length && a.every((byte, at) => byte === b[at]));
}

/** Edits held in memory, so that a dry run, a check and a real run share one plan and a refusal writes nothing. */
export class Changes {
  /** By real path, so that two links to one file are one file. */
  private readonly files = new Map<string, Change>();

  private readonly located = new Map<string, string>();

  constructor(private readonly system: System) {}

  /** Remembered for the plan only: each write checks its path again. */
  real(path: string): string {
    if (!this.located.has(path)) this.located.set(path, this.system.locate(path));
    return this.located.get(path)!;
  }

  bytes(path: string): Uint8Array | undefined {
    return this.entry(path).after;
  }

  /** Undefined removes the file. */
  setBytes(path: string, after: Uint8Array | undefined, mode?: number): void {
    Object.assign(this.entry(path), { path, after, mode });
  }

  /** With its byte order mark and line ends. Empty if the file is absent. */
  text(path: string): string {
    return this.editable(path).text;
  }

  /** Writes the text in the encoding that the file has. */
  setText(path: string, text: string): void {
    this.setBytes(path, this.editable(path).toBytes(text));
  }

  /** In the order in which the files were first looked at. */
  list(): Change[] {
    return [...this.files.values()].filter(({ before, after, mode }) =>
      mode !== undefined || !sameBytes(before, after)
    );
  }

  /** Writes every change. If one fails, those before it are taken back. */
  async commit(changes = this.list()): Promise<void> {
    const { system } = this;
    const done: Change[] = [];
    const staged = new Map<Change, string>();
    const begin = (change: Change) => {
      // A client may save its settings at any moment.
      if (!sameBytes(system.readBytes(change.path), change.before)) throw changedMeanwhile(change.path);
      done.unshift({ ...change, mode: change.before && (system.stat(change.path)?.mode ?? undefined) });
    };
    try {
      for (const change of changes) {
        if (change.after) {
          staged.set(change, system.stage(change.path, change.after, { mode: change.mode }, false));
        } else {
          begin(change);
          this.remove(change.path);
        }
      }
      // Only Windows needs write access for a flush, and a person's file may be read-only.
      const access = { read: true, write: Deno.build.os === "windows" };
      await flushTogether([...staged.values()], (temp) => Deno.openSync(temp, access));
      for (const [change, temp] of staged) {
        begin(change);
        Deno.renameSync(temp, system.locate(change.path, "write"));
        staged.delete(change);
      }
    } catch (error) {
      for (const temp of staged.values()) Deno.removeSync(temp);
      for (const { path, before, mode } of done) {
        if (before) system.write(path, before, { mode });
        else this.remove(path);
      }
      throw error;
    }
  }

  /** Also removes the folders that this empties. */
  private remove(path: string): void {
    this.system.remove(path);
    for (const dir of ancestors(dirname(path))) {
      try {
        // Removing the target of a link would leave the link dangling.
        const real = this.system.locate(dir, "write");
        if (real !== dir && real !== join(this.system.locate(dirname(dir)), basename(dir))) return;
        this.system.remove(dir);
      } catch {
        return; // Not empty, or not this command's to remove.
      }
    }
  }

  private editable(path: string): Editable {
    return editable(this.entry(path, MAX_TEXT_BYTES).after);
  }

  private entry(path: string, maxBytes?: number): Change {
    const real = this.real(path);
    let entry = this.files.get(real);
    if (!entry) {
      const before = this.system.readBytes(path, maxBytes);
      this.files.set(real, entry = { path, before, after: before });
    }
    return entry;
  }
}

function changedMeanwhile(path: string): Refusal {
  return new Refusal(
    "changed-meanwhile",
    `${path} changed while keryx was working`,
    "Run the command again.",
    path,
  );
}

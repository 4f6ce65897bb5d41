import { readRegularFile } from "../../store/entry.ts";
import type { System } from "../../store/system.ts";
import { type Editable, openEditable } from "../../text/editable.ts";
import { MAX_EDITED_FILE_BYTES, MAX_WHOLE_FILE_BYTES } from "../../text/limits.ts";
import { sameBytes } from "../../text/strings.ts";

export interface Change {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
  mode?: number;
}

/** Edits held in memory, so that a dry run, a check and a real run share one plan and a refusal writes nothing. */
export class Changes {
  /** By real path, so that two links to one file are one file. */
  private readonly files = new Map<string, Change>();

  private readonly located = new Map<string, { real: string; info?: Deno.FileInfo }>();
  private readonly batch: System;

  constructor(private readonly system: System) {
    this.batch = system.batch();
  }

  /** Remembered for the plan only: each write checks its path again. */
  real(path: string): string {
    return this.locate(path).real;
  }

  /** Of the file on disk, whatever the plan holds for it. */
  stat(path: string): Deno.FileInfo | undefined {
    return this.locate(path).info;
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

  private locate(path: string) {
    if (!this.located.has(path)) {
      const entry = this.batch.checkEntry(path);
      const info = entry.stat();
      const file = info?.isSymlink ? this.system.check(path) : entry;
      this.located.set(path, { real: file.real, info: file === entry ? info : file.stat() });
    }
    return this.located.get(path)!;
  }

  private editable(path: string): Editable {
    return openEditable(this.entry(path, MAX_EDITED_FILE_BYTES).after);
  }

  /** Whether it is a folder whose files all go, so that a file can take its place. */
  private isEmptied(path: string): boolean {
    if (!this.stat(path)?.isDirectory || this.system.kind(path) !== "directory") return false;
    const held = [...this.system.walk(path)].filter(({ kind }) => kind !== "directory");
    const planned = held.map(({ file }) => this.files.get(file.real));
    return planned.length > 0 && planned.every((change) => change && !change.after);
  }

  private entry(path: string, maxBytes = MAX_WHOLE_FILE_BYTES): Change {
    const real = this.real(path);
    let entry = this.files.get(real);
    if (!entry) {
      const before = !this.stat(path) || this.isEmptied(path)
        ? undefined
        : readRegularFile(real, maxBytes, path);
      this.files.set(real, entry = { path, before, after: before });
    }
    return entry;
  }
}

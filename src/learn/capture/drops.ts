import { toRefusal } from "../../refusal.ts";
import type { Roots } from "../../store/roots.ts";
import { writeJsonLines } from "../../store/jsonl.ts";
import { fileSize } from "../../store/open_file.ts";
import type { System } from "../../store/system.ts";
import { captureDir } from "../../store/layout.ts";

/** At this size the log starts afresh, so a hook that always fails cannot fill the disk. */
const MAX_BYTES = 256 << 10;

export function dropLogPath(roots: Roots): string {
  return `${captureDir(roots)}/dropped.jsonl`;
}

/** Says why an event was lost, since a hook may not print. The caller closes it. */
export class DropLog {
  private readonly file: Deno.FsFile;

  constructor(system: System, roots: Roots) {
    this.file = system.open(dropLogPath(roots), { write: true, append: true, create: true, read: true });
  }

  /** Keeps only the fault's name: its message could quote the event. Needs no permission. */
  note(fault: unknown, at: Date): void {
    if (fileSize(this.file) > MAX_BYTES) this.file.truncateSync(0);
    writeJsonLines(this.file, [{ schemaVersion: 1, at, reason: toRefusal(fault).reason }]);
  }

  close(): void {
    this.file.close();
  }
}

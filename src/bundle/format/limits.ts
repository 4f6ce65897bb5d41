import { Refusal } from "../../refusal.ts";
import { formatBytes } from "../../text/limits.ts";

export const MAX_ARCHIVE_BYTES = 32 << 20;
const MAX_UNPACKED_BYTES = 264 << 20;
export const MAX_ENTRIES = 10_000;

export function tooLarge(what: string): Refusal {
  return new Refusal(
    "archive-too-large",
    `The bundle ${what}`,
    "Split it into several bundles, with --include or --kind on export.",
  );
}

export function requireUnpackedSize(bytes: number): void {
  if (bytes > MAX_UNPACKED_BYTES) throw tooLarge(`holds over ${formatBytes(MAX_UNPACKED_BYTES)}`);
}

/** Counts entries as they are found, and refuses at the first one past a limit. */
export class Tally {
  private readonly counts = { files: 0, folders: 0, "stray files": 0 };
  private bytes = 0;

  /** Folders and strays are counted apart, so that a bundle within the limit still is once it is repacked. */
  add(what: keyof Tally["counts"], size: number): void {
    if (++this.counts[what] > MAX_ENTRIES) throw tooLarge(`has over ${MAX_ENTRIES} ${what}`);
    requireUnpackedSize(this.bytes += size);
  }
}

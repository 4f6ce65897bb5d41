import picomatch from "picomatch/posix.js";
import { foldersAbove } from "../store/journal_files.ts";

/** Whether a path, or a folder above it, matches one of the globs. No glob means every path. */
export function includer(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => true;
  const patterns = globs.map((glob) =>
    glob.normalize("NFC").replace(/^(\.\/)?(\.metaproject\/)?|\/$/g, "") || "**"
  );
  const matches = picomatch(patterns, { dot: true });
  return (path) => [path, ...foldersAbove(path)].some((part) => matches(part.normalize("NFC")));
}

export const unmatchedWarning = (glob: string) => `--include ${glob} selects nothing`;

/** A warning for each glob that matches none of the paths, since it is most likely misspelt. */
export function unmatchedWarnings(globs: readonly string[], paths: readonly string[]): string[] {
  return globs.filter((glob) => !paths.some(includer([glob]))).map(unmatchedWarning);
}

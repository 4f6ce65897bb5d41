import type { System } from "../store/system.ts";
import { splitLines } from "../text/strings.ts";

export interface Allowlist {
  /** Whether some line matches the whole command. */
  allows(command: string): boolean;
  patterns: number;
  /** The numbers of lines that are not regular expressions. They allow nothing. */
  broken: number[];
}

/** One regular expression a line; lines that begin with `#` are comments. */
export function parseAllowlist(text: string): Allowlist {
  const patterns: RegExp[] = [];
  const broken: number[] = [];
  // A line pasted from a wiki or a chat often has no-break spaces.
  const lines = splitLines(text.replaceAll("\u00a0", " ")).map((line) => line.trim());
  for (const [index, line] of lines.entries()) {
    if (line === "" || line.startsWith("#")) continue;
    try {
      // Compiled alone first, so that a stray `)` cannot break out of the anchors.
      patterns.push(new RegExp(`^(?:${new RegExp(line).source})$`));
    } catch {
      broken.push(index + 1);
    }
  }
  return {
    allows: (command) => patterns.some((pattern) => pattern.test(command)),
    patterns: patterns.length,
    broken,
  };
}

/** Read at every use, so that an edit counts at once. No file allows nothing. */
export function readAllowlist(system: System, path: string | undefined): Allowlist {
  return parseAllowlist((path && system.readText(path, 1 << 20)) ?? "");
}

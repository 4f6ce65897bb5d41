import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import type { System } from "../../store/system.ts";

/** Large, and nothing in them is loaded as knowledge or settings. */
const SKIPPED = new Set(["node_modules", "worktrees", "sessions", ".git"]);

/**
 * The real places that `paths` stand for: their own, and wherever a link in them leads, even to a file that is
 * not there yet. A link that leaves the system's bounds is left out, since nothing can be written through it.
 */
export function linkTargets(system: System, paths: readonly string[]): string[] {
  const places = new Set<string>();
  function follow(path: string): void {
    try {
      const real = system.locate(path);
      if (places.has(real)) return;
      places.add(real);
      if (!system.stat(path)?.isDirectory) return;
      for (const entry of system.walk(path, ({ path: below }) => !SKIPPED.has(below))) {
        if (entry.kind === "symlink") follow(join(path, entry.path));
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  paths.forEach(follow);
  return [...places];
}

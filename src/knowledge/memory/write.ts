import { join } from "pathe";
import type { Store } from "../../store/host.ts";
import { memoryDir } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE, type System, type WriteOptions } from "../../store/system.ts";
import { requireCleanEntry } from "./entry.ts";
import { ensurePrivateGitignore } from "./private_dir.ts";

/** `id`, or `id-2` and so on: the first that is free in `dir` or already holds this very text. */
export function freeId(system: System, dir: string, id: string, text: string): string {
  for (let n = 1;; n++) {
    const candidate = n === 1 ? id : `${id}-${n}`;
    const path = join(dir, `${candidate}.md`);
    const kind = system.kind(path);
    if (kind === undefined || (kind === "file" && system.readText(path) === text)) return candidate;
  }
}

/** Creates a file under a free id, and returns that. Doing it again with the same text adds nothing. */
export function createUnder(
  system: System,
  dir: string,
  id: string,
  text: string,
  options?: WriteOptions,
): string {
  while (true) {
    const free = freeId(system, dir, id, text);
    const path = join(dir, `${free}.md`);
    if (system.create(path, text, options) || system.readText(path) === text) return free;
  }
}

/**
 * The one way into a scope's memory: scans the text, and never replaces a file. `id` is `<folder>/<name>`,
 * and gets a number if it is taken. Needs write access to that scope's `memory/`.
 */
export function addEntry(host: Store, scope: Scope, id: string, text: string): { id: string; path: string } {
  requireCleanEntry(text);
  const dir = memoryDir(host.roots, scope);
  if (scope === "user") ensurePrivateGitignore(host.system, dir);
  const taken = createUnder(host.system, dir, id, text, scope === "user" ? PRIVATE : {});
  return { id: taken, path: join(dir, `${taken}.md`) };
}

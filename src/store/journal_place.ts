// Where journals are kept. The launcher loads this on every start, so it holds nothing else.
import { dirname, join } from "pathe";
import { sha256 } from "./digest.ts";
import type { TrustArea } from "./layout.ts";
import type { Roots, Scope } from "./roots.ts";

export interface JournalPlace {
  /** The folder to grant for writing. */
  home: string;
  lock: string;
  /** Exists only while a change is under way, or after one was cut off. */
  folder: string;
  /** Whether a folder that lies above the command's grants has yet to be created. */
  isAbsent?(path: string): boolean;
  /** The absolute form of a step's path. */
  resolve(path: string): string;
  /** Set in a project, where a journal counts only if it is recorded in the user's store. */
  owner?: { roots: Roots; area: TrustArea };
  /** Set where the files lie outside the store. The command that finds the journal may write only some of them. */
  outsideStore?: { recoveryHint: string };
}

/** Worktrees share the lock, as they share `data/`, but each has a journal for its own files. */
export function journalIn(home: string, worktree?: string): Pick<JournalPlace, "home" | "lock" | "folder"> {
  const name = worktree ? `change-${sha256(worktree).slice(0, 12)}` : "change";
  return { home, lock: join(home, "lock"), folder: join(home, name) };
}

/** The journal of a store's own files. */
export function journalPlace(roots: Roots, scope: Scope): JournalPlace {
  const home = join(scope === "user" ? roots.user : roots.data, "journal");
  const linked = scope === "project" && roots.meta !== dirname(roots.data);
  return {
    ...journalIn(home, linked ? roots.meta : undefined),
    owner: scope === "project" ? { roots, area: "journal" } : undefined,
    resolve: (path) => storePath(roots, scope, path),
  };
}

/** The absolute form of a path within a store. A project's `data/` is the main checkout's. */
export function storePath(roots: Roots, scope: Scope, path: string): string {
  if (scope === "user") return `${roots.user}/${path}`;
  return /^data(\/|$)/.test(path) ? roots.data + path.slice("data".length) : `${roots.meta}/${path}`;
}

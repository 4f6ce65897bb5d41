// Reads git's own files. Starting git would need a `run` grant, which undoes the sandbox.
import { basename, dirname, join, resolve } from "pathe";
import { lastValue, readGitConfig, readGitFile } from "./git_config.ts";
import { ancestors, realPath } from "./paths.ts";
import { orAbsent } from "./runtime.ts";

export interface GitLayout {
  /** The top of this checkout. */
  root: string;
  /** The top of the main checkout: `root` itself, unless this is a linked worktree. */
  mainRoot: string;
  /** The folder with this checkout's `index`. */
  gitDir: string;
  /** The folder with `config` and `info/exclude`, which all worktrees share. */
  commonDir: string;
  /** Set in a worktree of a bare repository, which has no main checkout. */
  bare?: boolean;
}

/** The checkout around `start`, if any. Needs read access to its ancestors. */
export function findGit(start: string): GitLayout | undefined {
  for (const root of ancestors(start)) {
    const dotGit = join(root, ".git");
    const info = orAbsent(() => Deno.statSync(dotGit));
    if (!info) continue;
    if (info.isDirectory) return { root, mainRoot: root, gitDir: dotGit, commonDir: dotGit };
    const pointer = /^gitdir:\s*(.+)/.exec(readGitFile(dotGit) ?? "")?.[1];
    if (!pointer) continue;
    const gitDir = resolve(root, pointer.trim());
    const common = readGitFile(join(gitDir, "commondir"))?.trim();
    const commonDir = realPath(resolve(gitDir, common ?? "."));
    const mainRoot = common ? mainCheckout(commonDir) : root;
    return { root, gitDir, commonDir, mainRoot: mainRoot ?? root, bare: mainRoot === undefined };
  }
}

/** A bare repository has no main checkout; a submodule names its own in `core.worktree`. */
function mainCheckout(commonDir: string): string | undefined {
  if (basename(commonDir) === ".git") return dirname(commonDir);
  const worktree = lastValue(readGitConfig(join(commonDir, "config")), "core.worktree");
  return worktree && realPath(resolve(commonDir, worktree));
}

/** The top of every linked worktree that git lists. */
export function listWorktrees({ commonDir }: GitLayout): string[] {
  const dir = join(commonDir, "worktrees");
  return (orAbsent(() => [...Deno.readDirSync(dir)]) ?? []).flatMap(({ name }) => {
    const dotGit = readGitFile(join(dir, name, "gitdir"))?.trim();
    return dotGit ? dirname(resolve(dir, name, dotGit)) : [];
  });
}

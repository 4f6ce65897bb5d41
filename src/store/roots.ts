import { dirname, isAbsolute, join, relative, resolve } from "pathe";
import { Refusal } from "../refusal.ts";
import { findGit, type GitLayout } from "./git.ts";
import { findHome } from "./home.ts";
import { ancestors, isWithin, realPath, tryRealPath } from "./paths.ts";
import { orAbsent } from "./runtime.ts";

export const META = ".metaproject";

/** Absolute paths with forward slashes. */
export interface Roots {
  cwd: string;
  /** The real home folder, where agent clients keep their files. */
  home: string;
  /** The user store: `$KERYX_HOME/.keryx`, else `~/.keryx`. */
  user: string;
  /** The top of the project in this checkout. */
  project: string;
  /** The same folder in the main checkout: `project` itself, unless this is a linked worktree. */
  mainProject: string;
  /** The `.metaproject` with the project's knowledge: this checkout's, else the main checkout's. */
  meta: string;
  /** The main checkout's `.metaproject/data`, which all worktrees share. */
  data: string;
  /**
   * Where the worktrees of a bare repository share their data: in the repository, since any of them may be
   * removed. It is `data`, unless this worktree still has a folder of its own for `keryx update` to move here.
   */
  bareData?: string;
  /** Whether `meta` or `bareData` exists. If not, `project` is where `keryx init` would put it. */
  initialised: boolean;
  git?: GitLayout;
  /** Without it, only what is recorded under the project's present path counts as the user's own. */
  trust?: TrustState;
}

/** What the launcher found out for `trust.ts`. */
export interface TrustState {
  /** The project's folder in the user's store. After a move it is the former one, until the next command. */
  dir: string;
  /** The identity of `.metaproject/`, where the file system gives one. */
  folder?: string;
  /** Which of this checkout's folders keryx has not looked through yet. */
  unregistered: { data: boolean; meta: boolean };
  /** False if the project has to be registered first. */
  isCurrent: boolean;
  /** Whether an unregistered folder's untracked files are the user's, from release 1.0.0. */
  inherits: boolean;
  /** Where git cannot tell: the lessons of an unregistered store that the user's index lists for it. */
  indexedLessons: string[];
  /** In lower case. Complete only where a file's authority depends on it. */
  tracked: string[];
}

export const SCOPES = ["project", "user"] as const;
export type Scope = typeof SCOPES[number];

function isFolder(path: string | undefined): boolean {
  return path !== undefined && (orAbsent(() => Deno.statSync(path))?.isDirectory ?? false);
}

function hasMeta(dir: string): boolean {
  return isFolder(join(dir, META));
}

function findBareData(dir: string, git: GitLayout | undefined): string | undefined {
  if (!git?.bare || !isWithin(git.root, dir)) return undefined;
  return join(git.commonDir, "keryx", relative(git.root, dir), META, "data");
}

function inMainCheckout(dir: string, git: GitLayout | undefined): string {
  return git && isWithin(git.root, dir) ? join(git.mainRoot, relative(git.root, dir)) : dir;
}

/**
 * Finds the nearest project at or above `start`, and creates nothing. With `withinCheckout` the search
 * stops at the top of the git checkout, so that a repository nested in a project can have its own.
 * Needs read access to the ancestors of `start`.
 */
export function findRoots(
  start: string,
  env: (name: string) => string | undefined,
  { withinCheckout = false } = {},
): Roots {
  // By itself, `resolve` takes `/` for the working folder.
  const cwd = realPath(resolve(isAbsolute(start) ? "" : Deno.cwd(), start));
  const nearestGit = findGit(cwd);
  const found = [...ancestors(cwd)]
    .filter((dir) => !withinCheckout || isWithin(nearestGit?.root ?? cwd, dir))
    .find((dir) =>
      hasMeta(dir) || hasMeta(inMainCheckout(dir, nearestGit)) || isFolder(findBareData(dir, nearestGit))
    );
  const project = found ?? nearestGit?.root ?? cwd;
  const git = !nearestGit || isWithin(nearestGit.root, project) ? nearestGit : findGit(project);
  const mainProject = inMainCheckout(project, git);
  const ownData = join(mainProject, META, "data");
  const bareData = findBareData(project, git);
  const home = findHome(env);
  return {
    cwd,
    home,
    // The store may itself be a link into a dotfiles folder.
    user: tryRealPath(resolve(cwd, env("KERYX_HOME") || home, ".keryx")),
    project,
    mainProject,
    meta: join(found && !hasMeta(project) ? mainProject : project, META),
    data: bareData && !isFolder(ownData) ? bareData : ownData,
    bareData,
    initialised: found !== undefined,
    git,
  };
}

/** Whether this worktree of a bare repository still keeps its data apart from the others'. */
export function hasOwnStore(roots: Roots): roots is Roots & { bareData: string } {
  return roots.bareData !== undefined && roots.bareData !== roots.data;
}

/** The `.metaproject` that all worktrees have in common. */
export function sharedStore({ bareData, data }: Roots): string {
  return dirname(bareData ?? data);
}

/** The folder that holds a scope's knowledge. */
export function scopeRoot(roots: Roots, scope: Scope): string {
  return scope === "user" ? roots.user : roots.meta;
}

/** The folder for what a scope keeps on this machine only. */
export function stateDir(roots: Roots, scope: Scope): string {
  return scope === "user" ? join(roots.user, "state") : roots.data;
}

/** The one scope that was asked for, else every scope that there is here. */
export function selectScopes(roots: Roots, asked?: Scope): Scope[] {
  return asked ? [asked] : roots.initialised ? ["project", "user"] : ["user"];
}

export function requireProject(roots: Roots): void {
  if (roots.initialised) return;
  throw new Refusal(
    "no-metaproject",
    `There is no ${META}/ folder in ${roots.cwd} or above it`,
    "Run `keryx init` in your project first.",
  );
}

/** A path as a person wants to read it: relative inside the project, `~/` inside the home folder. */
export function displayPath(roots: Roots, path: string): string {
  if (isWithin(roots.project, path) && roots.project !== "/") return relative(roots.project, path) || ".";
  return isWithin(roots.home, path) && roots.home !== "/" ? `~/${relative(roots.home, path)}` : path;
}

/** False in a worktree that borrows the main checkout's `.metaproject`, whose records are about other files. */
export function ownsMeta({ meta, project }: Roots): boolean {
  return meta === join(project, META);
}

import { join, relative, resolve } from "pathe";
import { findGit, type GitLayout } from "./git.ts";
import { ancestors, isWithin, realPath, tryRealPath } from "./paths.ts";
import { Refusal } from "../refusal.ts";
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
  /** Whether `meta` exists. If not, `project` is where `keryx init` would put it. */
  initialised: boolean;
  git?: GitLayout;
}

export const SCOPES = ["project", "user"] as const;
export type Scope = typeof SCOPES[number];

function hasMeta(dir: string): boolean {
  return orAbsent(() => Deno.statSync(join(dir, META)))?.isDirectory ?? false;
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
  const cwd = realPath(resolve(start));
  const nearestGit = findGit(cwd);
  const found = [...ancestors(cwd)]
    .filter((dir) => !withinCheckout || isWithin(nearestGit?.root ?? cwd, dir))
    .find((dir) => hasMeta(dir) || hasMeta(inMainCheckout(dir, nearestGit)));
  const project = found ?? nearestGit?.root ?? cwd;
  const git = !nearestGit || isWithin(nearestGit.root, project) ? nearestGit : findGit(project);
  const mainProject = inMainCheckout(project, git);
  const home = resolve(cwd, env("HOME") || env("USERPROFILE") || "/");
  return {
    cwd,
    home,
    // The store may itself be a link into a dotfiles folder.
    user: tryRealPath(resolve(cwd, env("KERYX_HOME") || home, ".keryx")),
    project,
    mainProject,
    meta: join(found && !hasMeta(project) ? mainProject : project, META),
    data: join(mainProject, META, "data"),
    initialised: found !== undefined,
    git,
  };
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
export function scopesOf(roots: Roots, asked?: Scope): Scope[] {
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

// The settings whose guard filters a decision must renew. Runs in the launcher.
import { join, relative } from "pathe";
import { type Hook, hookWords } from "../clients/hook_command.ts";
import { CLIENTS } from "../clients/registry.ts";
import { findGit, listWorktrees } from "../store/git.ts";
import { learningDir } from "../store/layout.ts";
import { isWithin, tryRealPath } from "../store/paths.ts";
import { attempt, peekText } from "../store/peek.ts";
import { listKnownProjects } from "../store/projects.ts";
import { type Roots, type Scope, selectScopes } from "../store/roots.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import type { Access } from "./access.ts";

export const FILTERED_HOOKS: Hook[] = CLIENTS.flatMap((client) => {
  const place = client.places.guard;
  return place?.kind === "hooks" && place.filters ? { client, surface: "guard", place } : [];
});

/** The project's folder in every worktree. */
function listCheckouts(project: string): string[] {
  const git = attempt(() => findGit(project));
  const tops = git ? [git.mainRoot, ...attempt(() => listWorktrees(git)) ?? []] : [];
  return [project, ...tops.map((top) => tryRealPath(join(top, relative(git!.root, project))))];
}

/** Not through a link that leads out of the checkout. */
function listGuardedFiles(checkout: string): string[] {
  return FILTERED_HOOKS.flatMap((hook) => {
    const path = join(checkout, hook.place.localPath!);
    const isGuarded = peekText(path, MAX_EDITED_FILE_BYTES)?.includes(hookWords(hook));
    return isGuarded && isWithin(checkout, tryRealPath(path)) ? path : [];
  });
}

/**
 * For `renewFilters`. Unless only a project's lesson is decided, it reaches the user's other projects.
 * `found` gets each file, and the checkouts that are this project's.
 */
export function filtersAccess(roots: Roots, decided?: Scope): Partial<Access> {
  const own = roots.initialised ? listCheckouts(roots.project) : [];
  const others = decided === "project" ? [] : listKnownProjects(roots).filter(({ exists }) => exists);
  const checkouts = new Set([...own, ...others.flatMap(({ folder }) => listCheckouts(folder))]);
  const files = [...checkouts].flatMap(listGuardedFiles);
  if (files.length === 0) return {};
  const read = selectScopes(roots).map((scope) => learningDir(roots, scope));
  return { read, writeFiles: files, find: [...files, ...own] };
}

// Where integrations keep their files.
import { basename, join, relative } from "pathe";
import type { InstallScope, Place } from "../clients/client.ts";
import { sha256 } from "../store/digest.ts";
import { META, type Roots } from "../store/roots.ts";

/** The absolute form of a path in a client's table. */
export function clientPath(roots: Roots, path: string): string {
  return path.startsWith("~/") ? join(roots.home, path.slice(2)) : join(roots.project, path);
}

export function placePath(roots: Roots, place: Place, scope: InstallScope): string {
  return clientPath(roots, scope === "local" && place.localPath ? place.localPath : place.path);
}

/** Worktrees share `data/` and git's exclude file, but each has its own client files. */
export function checkoutSuffix({ git, project }: Roots): string {
  const offset = git ? relative(git.mainRoot, project) : "";
  return offset && `-${sha256(offset).slice(0, 12)}`;
}

export function ledgerDir(roots: Roots): string {
  return join(roots.data, "integrations");
}

export function ledgerPath(roots: Roots): string {
  const { git, data, bareData, project, mainProject } = roots;
  const linked = project === mainProject ? "" : checkoutSuffix(roots);
  const suffix = git && data === bareData ? `-${sha256(basename(git.gitDir)).slice(0, 12)}` : linked;
  return join(ledgerDir(roots), `installed${suffix}.json`);
}

export function manifestPath(roots: Roots): string {
  return join(roots.meta, "metaproject.json");
}

/** Tracked by git, so that a teammate's keryx knows the shared copies too. */
export function sharedCopiesPath(roots: Roots): string {
  return join(roots.meta, "shared-copies.json");
}

/** False in a worktree that borrows the main checkout's `.metaproject`, whose records are about other files. */
export function ownsMeta({ meta, project }: Roots): boolean {
  return meta === join(project, META);
}

// The paths under which sessions may have known this project. Only the launcher can follow links and list
// worktrees, so it finds them, and the command gets them in `found`. A transcript that cannot be read is
// left for the import to report.
import { isAbsolute, join, normalize, relative } from "pathe";
import type { History } from "../../clients/client.ts";
import { listWorktrees } from "../../store/git.ts";
import { ancestors, isWithin, tryRealPath } from "../../store/paths.ts";
import { attempt } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { System } from "../../store/system.ts";
import { peekFolder } from "./records.ts";

/** The folders that the sessions at or below `top` began in. */
export function sessionFolders(
  { files, projectFile, projectFolder }: History,
  top: string,
  limit = Infinity,
): string[] {
  const system = new System([{ path: top, real: tryRealPath(top), access: "read" }]);
  if (system.stat(top)?.isFile) return [peekFolder(system, top) ?? []].flat();
  const folders = new Map<string, string>();
  for (const { name, kind, path } of system.walk(top)) {
    // Where each project has a subfolder, one transcript shows which project it belongs to.
    const group = projectFolder ? path.split("/")[0]! : path;
    if (kind !== "file" || folders.has(group)) continue;
    const cwd = attempt(() =>
      name === projectFile
        ? system.readText(`${top}/${path}`, 4096)?.trim()
        : !projectFile && files.test(path) && peekFolder(system, `${top}/${path}`)
    );
    if (cwd) folders.set(group, cwd);
    if (folders.size === limit) break;
  }
  return [...folders.values()];
}

/** The project in each worktree, and each link to it through which a session in `sources` began. */
export function findProjectSpellings(history: History, roots: Roots, sources: readonly string[]): string[] {
  const { git, project, mainProject } = roots;
  const worktrees = git ? listWorktrees(git).map((top) => join(top, relative(git.root, project))) : [];
  const real = [project, mainProject, ...worktrees.map(tryRealPath)];
  const folders = new Set(sources.flatMap((top) => attempt(() => sessionFolders(history, top)) ?? []));
  const links = [...folders].filter(isAbsolute).flatMap((cwd) =>
    [...ancestors(normalize(cwd))].findLast((dir) => real.some((root) => isWithin(root, tryRealPath(dir)))) ??
      []
  );
  return [...new Set([...real, ...worktrees, ...links])];
}

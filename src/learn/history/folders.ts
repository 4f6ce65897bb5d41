// Where this project's sessions ran, and where a client keeps them. Only the launcher can follow links and list
// worktrees, so it finds both, and the command gets them in `found`. A transcript that cannot be read is left
// for the import to report.
import { isAbsolute, join, normalize, relative } from "pathe";
import type { History } from "../../clients/client.ts";
import { historyDirs } from "../../clients/history.ts";
import { listWorktrees } from "../../store/git.ts";
import type { Env } from "../../store/host.ts";
import { ancestors, isWithin, tryRealPath } from "../../store/paths.ts";
import { attempt, peekList } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { System } from "../../store/system.ts";
import { peekFolder } from "./activities.ts";
import { findProjectTop, readProjectFile } from "./find.ts";

/** The folders that the sessions at or below `top` began in. */
function sessionFolders(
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
        ? readProjectFile(system, `${top}/${path}`)
        : !projectFile && files.test(path) && peekFolder(system, `${top}/${path}`)
    );
    if (cwd) folders.set(group, cwd);
    if (folders.size === limit) break;
  }
  return [...folders.values()];
}

/** The project's paths: in each worktree, and each link to it through which a session in `sources` began. */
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

/** The client's folders for sessions that began at or below one of the project's `spellings`, and no others. */
export function findOwnFolders(history: History, roots: Roots, env: Env, spellings: string[]): string[] {
  const names = spellings.flatMap((path) => history.projectFolder?.(path).toLowerCase() ?? []);
  // `/a/b` and `/a-b` get the same name, so a longer name alone does not show a folder of this project.
  const beganHere = (folder: string) =>
    attempt(() => sessionFolders(history, folder, 1))?.some((cwd) =>
      findProjectTop({ roots, found: spellings }, cwd)
    );
  return historyDirs(history, roots, env).flatMap((dir) =>
    (peekList(dir) ?? []).filter(({ name, kind }) =>
      kind === "directory" && (names.includes(name.toLowerCase()) ||
        (names.some((own) => name.toLowerCase().startsWith(own)) && beganHere(join(dir, name))))
    ).map(({ name }) => join(dir, name))
  );
}

// The projects that the user's store knows. For the launcher, since they lie outside any one command's grant.
import { basename, dirname, isAbsolute, join, relative, resolve } from "pathe";
import { compareText } from "../text/strings.ts";
import { parseFields } from "./jsonl.ts";
import { projectsDir, sessionsDir, TRUST_RECORD, trustDir } from "./layout.ts";
import { ancestors, tryRealPath } from "./paths.ts";
import { peekList, peekStat, peekText } from "./peek.ts";
import { META, type Roots } from "./roots.ts";

export interface KnownProject {
  /** The top of the project in its main checkout, or in one worktree of a bare repository. */
  folder: string;
  /** False if the folder or its `.metaproject/` is no longer there. */
  exists: boolean;
}

function listPaths(dir: string): string[] {
  return (peekList(dir) ?? []).map(({ name }) => join(dir, name));
}

/** The absolute path in a field of a JSON file, if there is one. */
function peekPath(file: string, field: string): string[] {
  const path = parseFields(peekText(file))[field];
  return typeof path === "string" && isAbsolute(path) ? [path] : [];
}

/** A bare repository keeps the store in its own `keryx/` folder, and any of its worktrees leads there. */
function findWorktree(store: string): string | undefined {
  return [...ancestors(store)].filter((dir) => basename(dir) === "keryx").flatMap((dir) =>
    listPaths(join(dirname(dir), "worktrees")).flatMap((gitDir) => {
      const link = peekText(join(gitDir, "gitdir"))?.trim();
      return link ? join(dirname(resolve(gitDir, link)), relative(dir, dirname(store))) : [];
    })
  ).find((folder) => peekStat(folder)?.isDirectory);
}

function locateProject(store: string): KnownProject {
  const exists = peekStat(store)?.isDirectory ?? false;
  return { folder: tryRealPath(findWorktree(store) ?? dirname(store)), exists };
}

/** Not just the first session's: one that was imported may have run somewhere else. */
function findSessionProject(sessions: string): string[] {
  for (const session of listPaths(sessions)) {
    const [folder] = peekPath(join(session, "summary.json"), "projectPath");
    if (folder && peekStat(join(folder, META))) return [folder];
  }
  return [];
}

/** Release 1.0.0 kept no list, but named the project in a trusted hook file and in a session. */
function findUnregistered(roots: Roots): string[] {
  return [
    ...listPaths(trustDir(roots)).flatMap((file) => peekPath(file, "project")),
    ...listPaths(dirname(sessionsDir(roots))).flatMap(findSessionProject),
  ];
}

/** Every project in which this user has run a command, by path. */
export function listKnownProjects(roots: Roots): KnownProject[] {
  const registered = listPaths(projectsDir(roots)).flatMap((dir) =>
    peekPath(join(dir, TRUST_RECORD), "path")
  );
  const older = findUnregistered(roots).map((folder) => locateProject(join(folder, META)));
  const all = [...registered.map(locateProject), ...older.filter(({ exists }) => exists)];
  return [...new Map(all.map((project) => [project.folder, project])).values()]
    .sort((a, b) => compareText(a.folder, b.folder));
}

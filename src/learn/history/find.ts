// Which transcripts to read.
import { dirname } from "pathe";
import type { History } from "../../clients/client.ts";
import { historyDirs } from "../../clients/history.ts";
import type { Host } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import { Refusal } from "../../refusal.ts";

export interface Transcript {
  path: string;
  /** The folder that the session ran in, where the transcript itself does not say. */
  cwd?: string;
}

export function isInProject({ roots }: Host, path: string): boolean {
  return isWithin(roots.project, path) || isWithin(roots.mainProject, path);
}

function transcriptsBelow(host: Host, history: History, dir: string): Transcript[] {
  const marks = new Map<string, string | undefined>();
  const found: Transcript[] = [];
  for (const { name, kind, path } of host.system.walk(dir)) {
    const full = `${dir}/${path}`;
    if (kind !== "file") continue;
    if (name === history.projectFile) marks.set(dirname(full), host.system.readText(full, 4096)?.trim());
    else if (history.files.test(path)) {
      found.push({ path: full, cwd: marks.get(full.replace(/\/chats\/.*/, "")) });
    }
  }
  return found;
}

/** Every transcript at or below a path that the user named. */
export function namedTranscripts(host: Host, history: History, path: string): Transcript[] {
  const info = host.system.stat(path);
  if (info?.isDirectory) return transcriptsBelow(host, history, path);
  if (info?.isFile) return [{ path }];
  const cause = info ? "is not a file or a folder" : "does not exist";
  throw new Refusal("input-not-found", `${path} ${cause}`, "Name a transcript, or a folder of them.", path);
}

/**
 * The transcripts that may be this project's. Folder names are not proof: `/a/b` and `/a-b` can share one, and
 * some clients sort by date alone. So each session's own folder is checked as it is read.
 */
export function ownTranscripts(host: Host, history: History): Transcript[] {
  const { system, roots, env } = host;
  const { projectFolder, projectFile } = history;
  return historyDirs(history, roots, env).flatMap((dir) => {
    if (!projectFolder) return transcriptsBelow(host, history, dir);
    return system.list(dir).filter(({ kind }) => kind === "directory").flatMap(({ name }) => {
      const cwd = (projectFile && system.readText(`${dir}/${name}/${projectFile}`, 4096)?.trim()) ??
        [roots.project, roots.mainProject].find((path) => name.startsWith(projectFolder(path)));
      if (cwd === undefined || !isInProject(host, cwd)) return [];
      return transcriptsBelow(host, history, `${dir}/${name}`).map(({ path }) => ({ path, cwd }));
    });
  });
}

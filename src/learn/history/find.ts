// Which transcripts to read.
import { basename, dirname, normalize } from "pathe";
import type { History } from "../../clients/client.ts";
import { historyDirs } from "../../clients/history.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { ancestors, isWithin } from "../../store/paths.ts";
import type { System } from "../../store/system.ts";

export interface Transcript {
  path: string;
  /** The folder that the session ran in, where the transcript itself does not say. */
  cwd?: string;
}

/** Names the session of a transcript that does not name it itself. */
export function fileId({ path }: Transcript): string {
  return basename(path).replace(/\.\w+(?:\.zst)?$/i, "");
}

/** A file that gave no events, or not all of them. */
export interface SkippedFile {
  path: string;
  reason: "other-project" | "not-a-transcript" | "not-a-plain-file" | "no-session" | "unreadable-lines";
}

type Project = Pick<Host, "roots" | "found">;

function listSpellings({ roots, found = [] }: Project): string[] {
  return [roots.project, roots.mainProject, ...found];
}

/** With forward slashes, and without the prefix that Windows gives a long path. */
export function normalizeFolder(path: string): string {
  return normalize(path.replace(/^\\\\\?\\(?=[a-z]:)/i, "")).replace(/(?<=[^:/])\/$/, "");
}

/** The project's top folder, as this path spells it, if the path lies in the project. */
export function findProjectTop(project: Project, path: string): string | undefined {
  const spelled = normalizeFolder(path);
  // Windows ignores letter case.
  const fold = (text: string) => /^[a-z]:/i.test(text) ? text.toLowerCase() : text;
  const lengths = listSpellings(project).filter((top) => isWithin(fold(top), fold(spelled))).map((top) =>
    top.length
  );
  return lengths.length > 0 ? spelled.slice(0, Math.max(...lengths)) : undefined;
}

/** The folder that a client's `projectFile` names. */
export function readProjectFile(system: System, path: string): string | undefined {
  return system.readText(path, 4096)?.trim();
}

function transcriptsBelow(
  host: Host,
  history: History,
  dir: string,
  passedOver: SkippedFile[],
): Transcript[] {
  const projects = new Map<string, string | undefined>();
  const found: Transcript[] = [];
  for (const { name, kind, path } of host.system.walk(dir)) {
    const full = `${dir}/${path}`;
    if (kind === "directory") continue;
    if (kind !== "file") passedOver.push({ path: full, reason: "not-a-plain-file" });
    else if (name === history.projectFile) projects.set(dirname(full), readProjectFile(host.system, full));
    else if (history.files.test(path)) {
      found.push({ path: full, cwd: [...ancestors(full)].map((it) => projects.get(it)).find(Boolean) });
    } else passedOver.push({ path: full, reason: "not-a-transcript" });
  }
  return found;
}

/** Every transcript at or below `path`, or without one those that may be this project's. */
export function findTranscripts(
  host: Host,
  history: History,
  path: string | undefined,
  passedOver: SkippedFile[] = [],
): Transcript[] {
  if (path === undefined) return ownTranscripts(host, history, passedOver);
  const info = host.system.stat(path);
  if (info?.isDirectory) return transcriptsBelow(host, history, path, passedOver);
  if (info?.isFile) return [{ path }];
  const cause = info ? "is not a file or a folder" : "does not exist";
  throw new Refusal("input-not-found", `${path} ${cause}`, "Name a transcript, or a folder of them.", path);
}

/**
 * The transcripts that may be this project's. Folder names are not proof: `/a/b` and `/a-b` can share one, and
 * some clients sort by date alone. So each session's own folder is checked as it is read.
 */
function ownTranscripts(host: Host, history: History, passedOver: SkippedFile[]): Transcript[] {
  const { system, roots, env } = host;
  const { projectFolder, projectFile } = history;
  return historyDirs(history, roots, env).flatMap((dir) => {
    if (!projectFolder) return transcriptsBelow(host, history, dir, passedOver);
    return system.list(dir).filter(({ kind }) => kind === "directory").flatMap(({ name }) => {
      const cwd = (projectFile && readProjectFile(system, `${dir}/${name}/${projectFile}`)) ??
        listSpellings(host).find((path) =>
          [path, path.replaceAll("/", "\\")].some((it) =>
            name.toLowerCase().startsWith(projectFolder(it).toLowerCase())
          )
        );
      if (cwd === undefined || !findProjectTop(host, cwd)) return [];
      return transcriptsBelow(host, history, `${dir}/${name}`, passedOver).map(({ path }) => ({ path, cwd }));
    });
  });
}

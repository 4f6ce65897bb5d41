// Which transcripts to read.
import { dirname } from "pathe";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import { Refusal } from "../../refusal.ts";
import { claudeFolderName, type Client, historyDir } from "./places.ts";

export interface Transcript {
  path: string;
  /** The folder that the session ran in, where the transcript itself does not say. */
  cwd?: string;
}

export function isInProject({ roots }: Host, path: string): boolean {
  return isWithin(roots.project, path) || isWithin(roots.mainProject, path);
}

function transcriptsBelow(host: Host, client: Client, dir: string): Transcript[] {
  const isTranscript = client === "gemini" ? /(?:^|\/)session-[^/]*\.json$|\.jsonl$/i : /\.jsonl$/i;
  const marks = new Map<string, string | undefined>();
  const found: Transcript[] = [];
  for (const { name, kind, path } of host.system.walk(dir)) {
    const full = `${dir}/${path}`;
    if (kind !== "file") continue;
    if (name === ".project_root") marks.set(dirname(full), host.system.readText(full, 4096)?.trim());
    else if (isTranscript.test(path)) {
      found.push({ path: full, cwd: marks.get(full.replace(/\/chats\/.*/, "")) });
    }
  }
  return found;
}

/** Every transcript at or below a path that the user named. */
export function namedTranscripts(host: Host, client: Client, path: string): Transcript[] {
  const info = host.system.stat(path);
  if (info?.isDirectory) return transcriptsBelow(host, client, path);
  if (info?.isFile) return [{ path }];
  const cause = info ? "is not a file or a folder" : "does not exist";
  throw new Refusal("input-not-found", `${path} ${cause}`, "Name a transcript, or a folder of them.", path);
}

/**
 * The transcripts that may be this project's. Folder names are not proof: `/a/b` and `/a-b` share one in
 * Claude Code, and Codex sorts by date alone. So each session's own folder is checked as it is read.
 */
export function ownTranscripts(host: Host, client: Client): Transcript[] {
  const dir = historyDir(client, host.roots, host.env);
  if (client === "codex") return transcriptsBelow(host, client, dir);
  const projects = [host.roots.project, host.roots.mainProject];
  return host.system.list(dir).filter(({ kind }) => kind === "directory").flatMap(({ name }) => {
    const below = () => transcriptsBelow(host, client, `${dir}/${name}`);
    if (client === "claude") {
      return projects.some((path) => name.startsWith(claudeFolderName(path))) ? below() : [];
    }
    // Older versions of Gemini CLI name the folder by a digest of the project's path.
    const cwd = host.system.readText(`${dir}/${name}/.project_root`, 4096)?.trim() ??
      projects.find((path) => sha256(path) === name);
    return cwd !== undefined && isInProject(host, cwd) ? below().map(({ path }) => ({ path, cwd })) : [];
  });
}

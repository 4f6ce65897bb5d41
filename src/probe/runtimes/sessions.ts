// The conversations that runtimes keep in `engine/`, so that a later turn can go on with them.
import { basename, join } from "pathe";
import { randomHex } from "../../store/digest.ts";
import type { ProbeContext } from "../context.ts";

/** Holds Claude Code's transcripts, and a folder for each turn that is under way. */
const CLAUDE_FOLDER = "engine/claude";
const BUILTIN_FOLDER = "engine/builtin";

export function builtinSessionFile({ path }: ProbeContext, id: string): string {
  return path(BUILTIN_FOLDER, `${encodeURIComponent(id)}.json`);
}

/** One for each path that the work folder has had. */
function transcriptFolders({ system, path }: ProbeContext): string[] {
  const projects = path(CLAUDE_FOLDER, "projects");
  return system.list(projects).filter(({ kind }) => kind === "directory")
    .map(({ name }) => join(projects, name));
}

/** False for a session that has expired, or that hookprobe or another runtime began. */
export function hasSession(probe: ProbeContext, id: string): boolean {
  const { settings: { runtime }, system } = probe;
  if (runtime === "replay") return true;
  if (runtime === "builtin") return system.exists(builtinSessionFile(probe, id));
  return transcriptFolders(probe).some((dir) => system.exists(join(dir, `${encodeURIComponent(id)}.jsonl`)));
}

/** The folders in which each entry belongs to one session. */
export function sessionFolders(probe: ProbeContext): string[] {
  const others = [BUILTIN_FOLDER, `${CLAUDE_FOLDER}/session-env`, `${CLAUDE_FOLDER}/shell-snapshots`];
  return [...transcriptFolders(probe), ...others.map((folder) => probe.path(folder))];
}

/**
 * Claude Code's settings folder for one turn, with the session that it resumes. It is new and its name cannot be
 * foreseen, so no settings reach the client from the work folder, nor from the operator's `~/.claude`.
 */
export function openTurnFolder(probe: ProbeContext, sessionId: string | undefined): string {
  const { system, path } = probe;
  const folder = path(CLAUDE_FOLDER, `turn-${randomHex(8)}`);
  // The client would make its folder, and the tool output that it saves there, readable by all.
  system.mkdir(folder, 0o700);
  const names = sessionId ? [".jsonl", ""].map((end) => encodeURIComponent(sessionId) + end) : [];
  for (const dir of transcriptFolders(probe)) {
    for (const { name } of system.list(dir).filter(({ name }) => names.includes(name))) {
      system.rename(join(dir, name), join(folder, "projects", basename(dir), name));
    }
  }
  return folder;
}

/** Keeps the turn's transcript. Never throws: what is left is collected at the next start. */
export function closeTurnFolder({ system, path, tryOrLog }: ProbeContext, folder: string): void {
  tryOrLog(() => {
    const isSession = (path: string) => path.includes("/");
    for (const entry of [...system.walk(join(folder, "projects"), (dir) => !isSession(dir.path))]) {
      if (!isSession(entry.path)) continue;
      const kept = path(CLAUDE_FOLDER, "projects", entry.path);
      system.remove(kept, { recursive: true });
      system.rename(join(folder, "projects", entry.path), kept);
    }
    system.remove(folder, { recursive: true });
  }, `${folder} was not cleared`);
}

/** Closes the folders that a killed service left. Needs the lock on the work folder. */
export function closeLeftTurnFolders(probe: ProbeContext): void {
  for (const { name, kind } of probe.system.list(probe.path(CLAUDE_FOLDER))) {
    if (kind === "directory" && name.startsWith("turn-")) {
      closeTurnFolder(probe, probe.path(CLAUDE_FOLDER, name));
    }
  }
}

// The conversations that runtimes keep in `engine/`, so that a later turn can go on with them.
import { join } from "pathe";
import type { ProbeContext } from "../context.ts";

/** Claude Code's own folder. The operator's `~/.claude`, with its hooks and permissions, stays out of a run. */
export const CLAUDE_FOLDER = "engine/claude";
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

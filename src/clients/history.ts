// Where the clients keep their transcripts on this machine.
import { join } from "pathe";
import type { Env } from "../store/host.ts";
import type { Roots } from "../store/roots.ts";
import type { History } from "./client.ts";
import { CLIENTS } from "./registry.ts";

export const HISTORY_VARIABLES = CLIENTS.flatMap(({ history }) => history?.home.variable ?? []);

/** The folders with the client's transcripts of every project. */
export function historyDirs({ home, folders }: History, roots: Roots, env: Env): string[] {
  return folders.map((folder) => join(env[home.variable] || join(roots.home, home.fallback), folder));
}

/** Folders of which one exists if the client has past sessions here. They name the project where they can. */
export function historySigns(history: History | undefined, roots: Roots, env: Env): string[] {
  if (!history) return [];
  return history.projectFolder && !history.projectFile
    ? projectDirs(history, roots, env, [roots.project, roots.mainProject])
    : historyDirs(history, roots, env);
}

function projectDirs(history: History, roots: Roots, env: Env, folders: readonly string[]): string[] {
  const names = new Set(folders.flatMap((folder) => history.projectFolder?.(folder) ?? []));
  return historyDirs(history, roots, env).flatMap((dir) => [...names].map((name) => join(dir, name)));
}

/** The histories that have the agent's own notes, by their name in `learn import --from`. */
export const MEMORY_SOURCES = new Map<string, History>(
  CLIENTS.flatMap(({ id, history }) => history?.memoryFolder ? [[`${id}-memory`, history] as const] : []),
);

/** Where the agent's notes on this project may be, likeliest first: a repository's worktrees share one folder. */
export function memoryDirs(history: History, roots: Roots, env: Env): string[] {
  const tops = [roots.git?.mainRoot ?? roots.mainProject, roots.mainProject, roots.project];
  return projectDirs(history, roots, env, tops).map((dir) => join(dir, history.memoryFolder!));
}

/** Where the transcript is of a session that started an MCP server here. Empty if its calls cannot be traced. */
export function runningSessionDirs(history: History | undefined, roots: Roots, env: Env): string[] {
  return history?.tracesCalls ? projectDirs(history, roots, env, [roots.cwd, roots.project]) : [];
}

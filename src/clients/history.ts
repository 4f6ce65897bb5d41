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
  const dirs = history ? historyDirs(history, roots, env) : [];
  if (!history?.projectFolder || history.projectFile) return dirs;
  const names = [roots.project, roots.mainProject].map(history.projectFolder);
  return dirs.flatMap((dir) => names.map((name) => join(dir, name)));
}

// Runs in the launcher, so that `learn extract` is granted no other project's transcripts.
import { join } from "pathe";
import type { History } from "../../clients/client.ts";
import { historyDirs } from "../../clients/history.ts";
import type { Env } from "../../store/host.ts";
import { attempt, peekList } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { findProjectTop } from "./find.ts";
import { sessionFolders } from "./spellings.ts";

/** The client's folders for sessions that began at or below one of the project's `spellings`. */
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

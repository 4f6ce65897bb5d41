import { join } from "pathe";
import { listTracked } from "../store/git_index.ts";
import type { Store } from "../store/host.ts";

/** The names of what tools leave in a skill's folder. No client is given it. */
export const LITTER = /^(\.git|\.DS_Store|\._.*|__MACOSX|__pycache__)$/s;

/**
 * The absolute paths of the files in these folders that `isExpected` does not know. Litter counts only if git
 * tracks it, since a committed `.pyc` would run. Needs to read git's index.
 */
export function findAddedFiles(
  store: Store,
  folders: Iterable<string>,
  isExpected: (path: string) => boolean,
): string[] {
  const { system, roots: { git } } = store;
  const added = [...folders].filter((dir) => system.kind(dir) === "directory").flatMap((dir) =>
    [...system.walk(dir, ({ name }) => name !== ".git")]
      .filter(({ kind, path }) => kind !== "directory" && !isExpected(`${dir}/${path}`))
      .map(({ path }) => ({
        path: `${dir}/${path}`,
        isLitter: path.split("/").some((name) => LITTER.test(name)),
      }))
  );
  const listed = added.some(({ isLitter }) => isLitter) ? listTracked(store) : [];
  const tracked = new Set(listed?.map((path) => join(git!.root, path)));
  return [
    ...new Set(added.filter(({ path, isLitter }) => !isLitter || tracked.has(path)).map(({ path }) => path)),
  ];
}

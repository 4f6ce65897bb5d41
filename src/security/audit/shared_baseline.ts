// Where the baseline that a team shares may be. The project's baseline names it, and that may come with a clone.
import { basename, resolve } from "pathe";
import { baselinePath } from "../../store/layout.ts";
import { tryRealPath } from "../../store/paths.ts";
import { attempt, peekText } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";

/** Below a store's top, or in a client's copy of a skill: where an import or a fetch puts a source's files. */
const INSTALLED = /\/\.(?:metaproject|keryx)\/[^/]+\/|\/\.[^/]+\/skills?\/|\/skills?\/[^./][^/]*\//i;

/** Undefined for a network share, which Windows would sign in to at the first look. */
export function resolveSharedBaseline(roots: Roots, given: string): string | undefined {
  if (/^[\\/]{2}/.test(given)) return undefined;
  if (given.startsWith("~/")) return resolve(roots.home, given.slice(2));
  // A worktree may be anywhere, so a neighbouring checkout is looked for beside the main one.
  return resolve(given.startsWith("..") ? roots.mainProject : roots.project, given);
}

/** The fixed name keeps a clone from having keryx read any other file. */
export function mayBeSharedBaseline(roots: Roots, path: string): boolean {
  return basename(path) === basename(baselinePath(roots, "project")) && !INSTALLED.test(path);
}

/** For the launcher, which loads no parser of JSON with comments: a name in a comment is found too. */
export function peekSharedBaselines(roots: Roots): string[] {
  const text = peekText(baselinePath(roots, "project"), MAX_EDITED_FILE_BYTES) ?? "";
  return [...text.matchAll(/"shared"\s*:\s*("(?:\\.|[^"\\]){1,1024}")/g)].slice(0, 4)
    .flatMap(([, json]) => attempt(() => resolveSharedBaseline(roots, JSON.parse(json!))) ?? [])
    .filter((path) => [path, tryRealPath(path)].every((it) => mayBeSharedBaseline(roots, it)));
}

// Finds a project's place in the user's store. For the launcher and the context hook, before they narrow their grants.
import { basename, dirname } from "pathe";
import { parseFields } from "./jsonl.ts";
import { projectsDir, projectTrustDir, TRUST_RECORD } from "./layout.ts";
import { peekList, peekStat, peekText } from "./peek.ts";
import { hasOwnStore, type Roots, sharedStore, type TrustState } from "./roots.ts";

export interface TrustRecord {
  /** The identities that `.metaproject/` has had at this path. */
  folders: string[];
  /** The checkouts' folders that keryx has looked through. */
  registered: string[];
}

/** Survives a rename and differs for a copy, and whoever prepares a repository cannot foresee it. */
function identifyFolder(path: string): string | undefined {
  const info = peekStat(path);
  // An inode alone is used again.
  return info?.birthtime?.getTime() ? `${info.ino}-${info.birthtime.getTime()}` : undefined;
}

/** The names under which this checkout's two folders are registered. */
export function checkoutNames(roots: Roots): Record<"data" | "meta", string> {
  const isLinked = roots.git?.bare || roots.meta !== dirname(roots.data);
  const worktree = isLinked ? `@${basename(roots.git!.gitDir)}` : "";
  return { data: hasOwnStore(roots) ? `data${worktree}` : "data", meta: `meta${worktree}` };
}

function peekRecord(dir: string): TrustRecord | undefined {
  const text = peekText(`${dir}/${TRUST_RECORD}`);
  if (text === undefined) return undefined;
  const { folders, registered } = parseFields(text);
  // A damaged record must not make the store look like one of release 1.0.0.
  return Array.isArray(folders) && Array.isArray(registered)
    ? { folders, registered }
    : { folders: [], registered: ["data", "meta"] };
}

/** By the project's path, unless its folder is known from another: then it was moved or renamed. */
export function locateTrust(roots: Roots): TrustState {
  const folder = identifyFolder(sharedStore(roots));
  const isKnownIn = (record?: TrustRecord) => folder === undefined || record?.folders.includes(folder);
  let dir = projectTrustDir(roots);
  let record = peekRecord(dir);
  if (!isKnownIn(record)) {
    const former = (peekList(projectsDir(roots)) ?? []).map(({ name }) => `${projectsDir(roots)}/${name}`)
      .find((other) => isKnownIn(peekRecord(other)));
    if (former) [dir, record] = [former, peekRecord(former)];
  }
  const names = checkoutNames(roots);
  const lacks = (name: string) => !record?.registered.includes(name);
  const unregistered = { data: lacks(names.data), meta: lacks(names.meta) };
  return {
    dir,
    folder,
    unregistered,
    isCurrent: dir === projectTrustDir(roots) && !!isKnownIn(record) && !unregistered.data &&
      !unregistered.meta,
    inherits: false,
    indexedLessons: [],
    tracked: [],
  };
}

// What git's files and the user's index say about where a project's store came from. Needs the launcher's grants.
import { join } from "pathe";
import { isObject } from "../text/strings.ts";
import { readTrackedPaths } from "./git_index.ts";
import { identifyProject } from "./identity.ts";
import { parseFields } from "./jsonl.ts";
import { learningConfigPath, lessonDecisionsPath, lessonIndexPath, probeDir } from "./layout.ts";
import { isWithin } from "./paths.ts";
import { peekBytes, peekStat, peekText } from "./peek.ts";
import type { Roots, TrustState } from "./roots.ts";

/**
 * In lower case, the tracked paths in and above the store: one above it is a submodule, a link or a folder of a
 * sparse index. Undefined if an index cannot be read.
 */
function findTracked({ git, meta, data }: Roots): string[] | undefined {
  if (!git) return [];
  const checkouts = new Map([[git.root, git.gitDir]]);
  if (git.mainRoot !== git.root) checkouts.set(git.mainRoot, git.commonDir);
  const folders = [meta.toLowerCase(), data.toLowerCase()];
  const found: string[] = [];
  for (const [root, gitDir] of checkouts) {
    const paths = readTrackedPaths((name) =>
      peekStat(join(gitDir, name)) && (peekBytes(join(gitDir, name)) ?? new Uint8Array())
    );
    if (!paths) return undefined;
    for (const path of paths) {
      const full = `${root}/${path}`.replace(/\/$/, "").toLowerCase();
      if (folders.some((folder) => isWithin(folder, full) || isWithin(full, folder))) found.push(full);
    }
  }
  return found;
}

/** Later releases mark what they write, so that a copy of their store does not pass for one of release 1.0.0. */
function isFromLaterRelease(roots: Roots): boolean {
  const others = ["integrations/installed.json", "bundles/applied-state.json", "probe/ledger.jsonl"];
  return [lessonDecisionsPath(roots, "project"), ...others.map((path) => join(roots.data, path))]
    .some((path) => /"recorded": ?true/.test(peekText(path) ?? ""));
}

function findIndexedLessons(roots: Roots): string[] {
  const index = parseFields(peekText(lessonIndexPath(roots)));
  const { identity } = identifyProject(roots);
  const isHere = (entry: unknown) => isObject(entry) && entry.projectIdentity === identity;
  return Object.keys(index).filter((id) => [index[id]].flat().some(isHere));
}

/** Completes what `locateTrust` found. git's index is read only where something depends on it. */
export function inspectCheckout(roots: Roots, trust: TrustState): TrustState {
  const { data, meta } = trust.unregistered;
  if (!data && !meta && !peekStat(probeDir(roots)) && !peekStat(learningConfigPath(roots))) return trust;
  const tracked = findTracked(roots);
  const knowsGit = roots.git !== undefined && tracked !== undefined;
  return {
    ...trust,
    tracked: tracked ?? [roots.meta.toLowerCase(), roots.data.toLowerCase()],
    inherits: knowsGit && !(data && isFromLaterRelease(roots)),
    indexedLessons: data && !knowsGit && !isFromLaterRelease(roots) ? findIndexedLessons(roots) : [],
  };
}

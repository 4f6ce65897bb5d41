// Finds knowledge whose module is gone, and files that were changed without a review. Only reads.
import { join } from "pathe";
import { scanMemory } from "../knowledge/memory/scan.ts";
import { listWikiPages } from "../knowledge/wiki.ts";
import type { Host } from "../store/host.ts";
import { TARGET_FOLDERS } from "../store/layout.ts";
import { splitList } from "../text/frontmatter.ts";
import { attempt } from "./attempt.ts";
import { listComponents, type Manifest } from "./manifest.ts";
import type { Skipped } from "./ports.ts";
import { unreviewedAmong, type UnreviewedPath } from "./proposals/accepted.ts";
import { referenceTo, scopePath } from "./reference.ts";
import { SnapshotReader } from "./snapshot.ts";

interface LifecycleFlag {
  kind: "workspace" | "memory-entry" | "wiki-decision";
  ref: string;
  missingComponent: string;
  flaggedAt: string;
}

const UNSEARCHED = /^(\..*|node_modules|vendor|target|dist|build)$/;
const RETIRED = /^\W*(deprecated|superseded|rejected)\b/;
const NO_MODULE = /^(n\/a|none|all|global|general|tbd|-+)$/i;

/** A module is a path, perhaps without its extension, or the end of one: `payments` is `src/payments`. */
function moduleFinder({ system, roots }: Host): (module: string) => boolean {
  let tree: string[] | undefined;
  return (module) => {
    const path = scopePath(module);
    if (path === "" || NO_MODULE.test(path)) return true;
    try {
      if (system.exists(join(roots.project, path))) return true;
      tree ??= [...system.walk(roots.project, ({ name }) => !UNSEARCHED.test(name))]
        .flatMap(({ path }) => [`/${path}`, `/${path.replace(/\.\w+$/, "")}`]);
    } catch {
      // What cannot be looked at is not known to be gone.
      return true;
    }
    const spellings = [`/${path}`, `/${path.replace(/\.|::/g, "/")}`];
    return tree.some((known) => spellings.some((spelling) => known.endsWith(spelling)));
  };
}

export async function lifecycleFlags(
  host: Host,
  workspaces: readonly Manifest[],
  skipped: Skipped[],
): Promise<LifecycleFlag[]> {
  const flaggedAt = host.now().toISOString();
  const flags: LifecycleFlag[] = [];
  const snapshots = new SnapshotReader(host);
  for (const workspace of workspaces.filter(({ status }) => status === "active")) {
    for (const uri of listComponents(workspace)) {
      if ((await snapshots.read(uri)).state !== "gone") continue;
      flags.push({ kind: "workspace", ref: workspace.id, missingComponent: uri, flaggedAt });
    }
  }
  const decisions = attempt("wiki", skipped, () => listWikiPages(host.system, host.roots.meta).items)
    .filter(({ id, type }) => type === "decision" || id.startsWith(`${TARGET_FOLDERS.wiki}/`));
  const resolves = moduleFinder(host);
  const memory = scanMemory(host, "project").entries;
  const groups = [["memory-entry", memory], ["wiki-decision", decisions]] as const;
  for (const [kind, entries] of groups) {
    for (const { path, module = "", status = "" } of entries) {
      if (RETIRED.test(status)) continue;
      for (const missingComponent of splitList(module).filter((name) => !resolves(name))) {
        flags.push({ kind, ref: referenceTo(host.roots, path), missingComponent, flaggedAt });
      }
    }
  }
  return flags;
}

/** Files named like a review's result that were added or changed without a review. */
export function unreviewedPaths(host: Host, skipped: Skipped[]): Promise<UnreviewedPath[]> {
  const uris = Object.values(TARGET_FOLDERS).flatMap((folder) => {
    const dir = join(host.roots.meta, folder);
    return attempt(folder, skipped, () => [...host.system.walk(dir)])
      .map(({ path }) => referenceTo(host.roots, join(dir, path)));
  });
  return unreviewedAmong(host, uris);
}

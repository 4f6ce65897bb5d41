// What must never be committed, as a managed block in git's ignore files.
import { join } from "pathe";
import type { Store } from "../store/host.ts";
import { displayPath, META, type Roots } from "../store/roots.ts";
import { openEditable } from "../text/editable.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { hashMarkers, setRegion } from "../text/regions.ts";

/** Relative to `.metaproject/`. */
const PRIVATE_PATHS = [
  "data/",
  "context-operations/access-receipts*",
  "workspaces/*/session-evidence/",
  "workspaces/*/proposals/",
  "workspaces/*/*.lock",
  "context-operations/*.lock",
  "*.key",
  "**/*.keryx-tmp",
];

/** For a user store that lies inside a repository, as it does with dotfiles or `KERYX_HOME`. */
const PRIVATE_USER_PATHS = ["**/.keryx/state/", "**/.keryx/sessions/"];

interface IgnoreFile {
  path: string;
  patterns: readonly string[];
}

/**
 * git's own exclude file covers every worktree and branch of this clone. The tracked `.gitignore` covers
 * a teammate who never ran `keryx init`, and a project that gets its repository later.
 */
export function ignoreFiles({ meta, git }: Roots): IgnoreFile[] {
  const tracked = { path: join(meta, ".gitignore"), patterns: PRIVATE_PATHS.map((path) => `/${path}`) };
  if (!git) return [tracked];
  const patterns = [...PRIVATE_PATHS.map((path) => `**/${META}/${path}`), ...PRIVATE_USER_PATHS];
  return [tracked, { path: join(git.commonDir, "info/exclude"), patterns }];
}

/** Writes the block wherever it is missing or out of date, and returns those files. */
export function renewIgnoreFiles(
  { system, roots }: Store,
  { dryRun = false } = {},
): { path: string; action: "create" | "update" }[] {
  // All are read before any is written, so that a refusal changes nothing.
  const stale = ignoreFiles(roots).flatMap(({ path, patterns }) => {
    const before = system.readBytes(path, MAX_EDITED_FILE_BYTES);
    const file = openEditable(before);
    const text = setRegion(file.text, hashMarkers("ignore"), patterns.join("\n"), path);
    return text === file.text ? [] : [{ path, before, bytes: file.toBytes(text) }];
  });
  if (!dryRun) { for (const { path, bytes } of stale) system.write(path, bytes); }
  return stale.map(({ path, before }) => ({
    path: displayPath(roots, path),
    action: before ? "update" : "create",
  }));
}

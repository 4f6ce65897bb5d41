import { basename, join } from "pathe";
import { sha256 } from "./digest.ts";
import { findRemoteUrl, readGitConfig } from "./git_config.ts";
import type { Roots } from "./roots.ts";

export interface ProjectIdentity {
  identity: string;
  identityKind: "remote-hash" | "path-hash";
  /** For people only; never compared. */
  displayName: string;
}

/** `host/owner/repo` for every spelling of one remote. The port goes, since ssh and https differ in it. */
export function normalizeRemote(url: string): string {
  const text = url.trim().toLowerCase();
  const parts = /^[a-z][a-z0-9+.-]*:\/\/(?:[^/]*@)?([^/]*?)(?::\d*)?(\/.*)?$/.exec(text) ??
    /^(?:[^/]*@)?([^/:]{2,}):(.*)$/.exec(text);
  const whole = parts ? `${parts[1]}/${parts[2] ?? ""}` : text;
  return whole.replace(/\/+/g, "/").replace(/\/$/, "").replace(/\/?\.git$/, "");
}

/**
 * Needs read access to git's config. Without a remote, all worktrees take the main checkout's path.
 * Includes and `insteadOf` are not followed, so that the identity does not change with the branch or the person.
 */
export function identifyProject({ git, mainProject }: Roots): ProjectIdentity {
  const url = git && findRemoteUrl(readGitConfig(join(git.commonDir, "config")));
  const name = url ? normalizeRemote(url) : mainProject;
  return {
    identity: sha256(name),
    identityKind: url ? "remote-hash" : "path-hash",
    displayName: basename(name),
  };
}

import { dirname, isAbsolute, join, resolve } from "pathe";
import { peekSharedBaselines } from "../security/audit/shared_baseline.ts";
import type { Env } from "../store/host.ts";
import { baselinePath, TRUST_AREAS, type TrustArea, trustAreaDir } from "../store/layout.ts";
import type { Mount } from "../store/mounts.ts";
import { isWithin, TEMP_SUFFIX, tryRealPath } from "../store/paths.ts";
import { peekStat } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import type { Grant } from "./grant.ts";

/** A grant as the runtime gets it, and as `keryx permissions` prints it. */
export interface Permissions {
  read: string[];
  write: string[];
  net: string[];
  run: string[];
  env: string[];
}

export interface ResolvedGrant {
  permissions: Permissions;
  mounts: Mount[];
  env: Env;
  programs: Record<string, string>;
  found: string[];
}

/** A path in the project or the user store must still be in there once its links are followed. */
function contained(roots: Roots, path: string, access: Mount["access"]): Mount {
  const real = tryRealPath(path);
  const root = [roots.user, roots.project, roots.mainProject]
    .filter((root) => isWithin(root, path))
    .sort((a, b) => b.length - a.length)[0];
  return root === undefined || isWithin(root, real)
    ? { path, real, access }
    : { path, real, access, escapes: root };
}

/** What lies behind a link in `data/` may be read, and not written. */
function guardPrivate({ data }: Roots, mount: Mount): Mount[] {
  const { path, real, access, escapes } = mount;
  if (access === "read" || escapes || !isWithin(data, path)) return [mount];
  const store = dirname(data);
  if (real === path || real === tryRealPath(store) + path.slice(store.length)) {
    return [{ ...mount, private: true }];
  }
  return [{ path, real, access: "read" }, { ...mount, private: true, escapes: data }];
}

/** No link gets a command the right to write git's own files. It may look, to name the link. */
function guardGit({ git, meta }: Roots, mount: Mount): Mount {
  const isLinkedIn = git && isWithin(git.commonDir, mount.real) && !isWithin(git.commonDir, mount.path);
  return isLinkedIn && !isWithin(tryRealPath(meta), mount.real) ? { ...mount, access: "read" } : mount;
}

/** A command may read, or add to, the user's record of just those files that it may read, or write. */
function trustMounts({ read = [], write = [], writeFiles = [] }: Grant, roots: Roots): Mount[] {
  if (!roots.initialised) return [];
  const granted = [...read, ...write, ...writeFiles];
  return (Object.keys(TRUST_AREAS) as TrustArea[]).flatMap((area) => {
    const place = TRUST_AREAS[area](roots);
    if (!granted.some((path) => isWithin(path, place) || isWithin(place, path))) return [];
    // The digest key is recorded once, when the project is registered.
    const writes = area !== "capture" && write.some((path) => isWithin(path, place));
    return contained(roots, trustAreaDir(roots, area), writes ? "write" : "read");
  });
}

/** A command that may read the project's audit baseline may read the one that it names. */
function sharedBaselineMounts({ read = [] }: Grant, roots: Roots): Mount[] {
  if (!read.some((path) => isWithin(path, baselinePath(roots, "project")))) return [];
  return peekSharedBaselines(roots).map((path) => ({ path, real: tryRealPath(path), access: "read" }));
}

export function grantMounts(grant: Grant, roots: Roots): Mount[] {
  const kinds = [["read", "read"], ["write", "write"], ["writeFiles", "write-file"]] as const;
  return kinds.flatMap(([key, access]): Mount[] => [
    ...(grant.named?.[key] ?? []).map((path) => ({ path, real: tryRealPath(path), access })),
    ...[...new Set(grant[key])].flatMap((path) =>
      guardPrivate(roots, guardGit(roots, contained(roots, path, access)))
    ),
  ]).concat(trustMounts(grant, roots), sharedBaselineMounts(grant, roots));
}

/** Sorted, without what another entry already covers. */
function outermost(paths: string[]): string[] {
  const unique = [...new Set(paths)].sort();
  return unique.filter((path) => !unique.some((other) => other !== path && isWithin(other, path)));
}

function isProgram(path: string): boolean {
  const info = peekStat(path);
  return info?.isFile === true && (Deno.build.os === "windows" || ((info.mode ?? 0) & 0o111) !== 0);
}

/** The paths that a shell would try for a program, in order. Some may be relative. */
export function programPaths(name: string, env: Env): string[] {
  const windows = Deno.build.os === "windows";
  const places = /[\\/]/.test(name)
    ? [name]
    : (env.PATH ?? env.Path ?? "").split(windows ? ";" : ":").filter(Boolean).map((dir) => join(dir, name));
  return places.flatMap((place) => windows ? [place, `${place}.exe`, `${place}.cmd`] : [place]);
}

/** Looks a program up as a shell would. Needs read access to the folders on PATH. */
export function findProgram(name: string, env: Env, cwd: string): string | undefined {
  return programPaths(name, env).map((place) => resolve(cwd, place)).find(isProgram);
}

/** Resolves a grant against this machine. Runs in the launcher, which can still see above the grants. */
export function resolveGrant(grant: Grant, roots: Roots, env: Env): ResolvedGrant {
  const mounts = grantMounts(grant, roots);
  const granted = mounts.filter((mount) => !mount.escapes);
  const write = granted.flatMap(({ access, real }) =>
    access === "read" ? [] : access === "write" ? [real] : [real, real + TEMP_SUFFIX]
  );
  const programs = Object.fromEntries((grant.run ?? []).flatMap((name) => {
    const path = findProgram(name, env, roots.cwd);
    return path ? [[name, path]] : [];
  }));
  const names = [...new Set(grant.env)].sort();
  const listed = (name: string) =>
    names.some((entry) => entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry);
  return {
    permissions: {
      read: outermost([...granted.map((mount) => mount.real), ...write]),
      write: outermost(write),
      net: [...new Set(grant.net)].sort(),
      run: [...new Set(Object.values(programs))].sort(),
      env: names,
    },
    mounts,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => listed(name))),
    programs,
    found: (grant.find ?? []).filter((name) =>
      isAbsolute(name) ? peekStat(name) : findProgram(name, env, roots.cwd)
    ),
  };
}

import { dirname, join, normalize, resolve } from "pathe";
import { isWithin, MAX_LINKS, symlinkRefusal } from "./paths.ts";
import { Refusal } from "../refusal.ts";
import { orAbsent } from "./runtime.ts";

/** One granted path. The launcher has resolved the links down to it; `locate` checks those below it. */
export interface Mount {
  /** The path as code names it. */
  path: string;
  /** Where it really is, and what the runtime was told. */
  real: string;
  access: "read" | "write" | "write-file";
  /** The root that a link on the way leaves. Such a mount is not granted, and using it is refused. */
  escapes?: string;
  /** Set for writing in `data/`, where a link could lead private files to a place that git does not ignore. */
  private?: boolean;
}

function privateLinkRefusal(path: string): Refusal {
  return new Refusal(
    "symlink-refused",
    `${path} goes through a symbolic link, and keryx writes no private file through one`,
    "Run `keryx trust`, or replace the link with a real file or folder.",
    path,
  );
}

/** The narrowest mount that allows the access. */
export function findMount(mounts: readonly Mount[], path: string, writing: boolean): Mount {
  let best: Mount | undefined;
  for (const mount of mounts) {
    if ((writing && mount.access === "read") || !isWithin(mount.path, path)) continue;
    if (!best || mount.path.length > best.path.length) best = mount;
  }
  if (best?.escapes) {
    throw best.private ? privateLinkRefusal(best.path) : symlinkRefusal(best.path, best.escapes);
  }
  if (best) return best;
  throw new Refusal(
    "outside-grant",
    `This command may not ${writing ? "write" : "read"} ${path}`,
    "See what it may touch with `keryx permissions`.",
    path,
  );
}

/**
 * The real path to hand to the runtime. Deno follows a link out of a granted folder, so each step below
 * the grant is checked here; a link is followed only while it stays inside a grant of the same access.
 * A link swapped in between this check and the file call is not caught.
 */
export function locate(mounts: readonly Mount[], wanted: string, writing: boolean): string {
  let path = normalize(wanted);
  following: for (let links = 0; links <= MAX_LINKS; links++) {
    const mount = findMount(mounts, path, writing);
    const steps = path.slice(mount.path.length).split("/").filter(Boolean);
    let at = mount.real;
    for (const [index, step] of steps.entries()) {
      at = at === "/" ? `/${step}` : `${at}/${step}`;
      const info = orAbsent(() => Deno.lstatSync(at));
      if (!info) return join(at, ...steps.slice(index + 1));
      if (!info.isSymlink) continue;
      if (writing && mount.private) throw privateLinkRefusal(at);
      const target = resolve(dirname(at), Deno.readLinkSync(at));
      const home = mounts.find((other) =>
        !other.escapes && isWithin(other.real, target) && (!writing || other.access !== "read") &&
        (isWithin(other.real, at) || isWithin(mount.real, other.real))
      );
      if (!home) throw symlinkRefusal(at, mount.path);
      path = join(home.path, target.slice(home.real.length), ...steps.slice(index + 1));
      continue following;
    }
    return at;
  }
  throw new Refusal("symlink-refused", `${wanted} is a loop of symbolic links`, "Remove the link.", wanted);
}

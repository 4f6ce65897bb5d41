import { basename, dirname, join, normalize, resolve } from "pathe";
import { Refusal } from "../refusal.ts";
import { orAbsent } from "./runtime.ts";

/** The most links followed for one path, as in the Linux kernel. */
export const MAX_LINKS = 40;

/** A grant on one file names this sibling too, so that the file can be replaced by a rename. */
export const TEMP_SUFFIX = ".keryx-tmp";

/** Whether `path` is `root` or lies below it. Text only: both must be absolute and normalised. */
export function isWithin(root: string, path: string): boolean {
  return path === root || path.startsWith(root.endsWith("/") ? root : `${root}/`);
}

/** The path and each of its ancestors, nearest first. */
export function* ancestors(path: string): Generator<string> {
  for (let at = path;; at = dirname(at)) {
    yield at;
    if (dirname(at) === at || /^[A-Z]:\/?$/.test(at)) return;
  }
}

/**
 * Where a path really leads, even if its end does not exist yet or is a dangling link.
 * Needs read access to every ancestor, so only the launcher and the hooks can call it.
 */
export function realPath(path: string, linksLeft = MAX_LINKS): string {
  const real = orAbsent(() => Deno.realPathSync(path));
  if (real !== undefined) return normalize(real);
  if (dirname(path) === path) return path;
  const parent = realPath(dirname(path), linksLeft);
  const here = join(parent, basename(path));
  if (linksLeft === 0 || !orAbsent(() => Deno.lstatSync(here))?.isSymlink) return here;
  return realPath(resolve(parent, Deno.readLinkSync(here)), linksLeft - 1);
}

/** An unreadable path stays as named, so that only a command that uses it fails. */
export function tryRealPath(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

export function symlinkRefusal(link: string, root: string): Refusal {
  return new Refusal(
    "symlink-refused",
    `${link} goes through a symbolic link that leads outside ${root}`,
    "Replace the link with a real file or folder, then try again.",
    link,
  );
}

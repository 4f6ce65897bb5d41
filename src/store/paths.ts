import { basename, dirname, join, normalize, resolve } from "pathe";
import { Refusal } from "../refusal.ts";
import { orAbsent } from "./runtime.ts";

/** The most links followed for one path, as in the Linux kernel. */
export const MAX_LINKS = 40;

/** A grant on one file names this sibling too, so that the file can be replaced by a rename. */
export const TEMP_SUFFIX = ".keryx-tmp";

/** Whether `path` is `root` or lies below it. Text only: both must be absolute and normalised. */
export function isWithin(root: string, path: string): boolean {
  return (path.length === root.length || path[root.length] === "/" || root.endsWith("/")) &&
    path.startsWith(root);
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
export function realPath(path: string): string {
  return followLinks(path, MAX_LINKS).real;
}

/** Each call on an absent path throws, which the hooks feel, so nothing is looked for in an absent folder. */
function followLinks(path: string, linksLeft: number): { real: string; exists: boolean } {
  const real = orAbsent(() => Deno.realPathSync(path));
  if (real !== undefined) return { real: normalize(real), exists: true };
  if (dirname(path) === path) return { real: path, exists: false };
  const parent = followLinks(dirname(path), linksLeft);
  const here = join(parent.real, basename(path));
  const isLink = parent.exists && linksLeft > 0 && orAbsent(() => Deno.lstatSync(here))?.isSymlink;
  return isLink
    ? followLinks(resolve(parent.real, Deno.readLinkSync(here)), linksLeft - 1)
    : { real: here, exists: false };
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

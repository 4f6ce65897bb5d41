// Links in `data/`. keryx writes through none, since git may not ignore the place that one leads to.
import { dirname, join } from "pathe";
import { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { isWithin, TEMP_SUFFIX } from "../../store/paths.ts";
import { PRIVATE } from "../../store/system.ts";

export function findDataLinks({ system, roots }: Store): string[] {
  const { data } = roots;
  const isLink = system.allows(dirname(data), "read")
    ? system.list(dirname(data)).some(({ name, kind }) => name === "data" && kind === "symlink")
    : system.locate(data) !== data;
  if (isLink) return [data];
  // In the work folder, skills are often linked, and the runtime keeps links of its own.
  const isSearched = ({ path }: { path: string }) => !/^probe\/[^/]+\/./.test(path);
  return [...system.walk(data, isSearched)]
    .flatMap(({ kind, path }) => kind === "symlink" ? join(data, path) : []);
}

/**
 * Puts a copy of what the link leads to in its place, and leaves the original. Needs to read the project, and
 * to write the folder that holds `data/`.
 */
export function replaceLink({ system }: Store, link: string): void {
  const source = system.locate(link);
  if (isWithin(source, system.locate(dirname(link))) || /\/\.git(\/|$)/i.test(source)) {
    const message = `${link} leads to ${source}, which is not a store`;
    throw new Refusal("symlink-refused", message, "Remove the link.", link);
  }
  const copy = link + TEMP_SUFFIX;
  system.remove(copy, { recursive: true });
  if (system.stat(link)?.isFile) system.write(copy, system.readBytes(link)!, PRIVATE);
  else {
    system.mkdir(copy);
    for (const { kind, path, file } of system.walk(link)) {
      if (kind === "file") system.write(join(copy, path), file.read(), PRIVATE);
    }
  }
  system.remove(link);
  system.rename(copy, link);
}

// Names what a catalog holds besides the skills, agents, rules and commands that were found in it.
import { basename, dirname } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { isObject, oneLine } from "../../text/strings.ts";
import type { Skipped } from "../select.ts";
import { type CatalogFile, isUnder, joinInside } from "./files.ts";
import { isPage, type Layout, RANK, type Unit } from "./find.ts";
import { declaredPaths, type Plugin, readJson } from "./plugins.ts";

/** What every repository has, and nobody expects to be installed. */
const HOUSEKEEPING =
  /^(\.|(readme|licen[cs]e|notice|changelog|contributing|code_of_conduct|security)(\.|$))/i;

/** Hooks and servers, in their default files, in files that the manifest names, or in the manifest itself. */
function findOtherParts(plugin: Plugin, files: readonly CatalogFile[]): Skipped[] {
  return PLUGIN.otherParts.flatMap(({ key, path, noun }) => {
    const paths = [joinInside(plugin.root, path), ...declaredPaths(plugin, key)];
    const inFiles = files.filter(({ path }) => paths.includes(path))
      .map((file) => ({ path: file.path, value: readJson(file) }));
    const inline = plugin.declarations.flatMap(({ path, fields }) =>
      [fields[key]].flat().filter(isObject).filter((value) => Object.keys(value).length > 0).map((value) => ({
        path,
        value,
      }))
    );
    return [...inFiles, ...inline].map(({ path, value = {} }) => {
      const named = value[key];
      const names = oneLine(Object.keys(isObject(named) ? named : value).join(", "), 200);
      return { path, reason: `defines ${noun}${names && ` (${names})`}` };
    });
  });
}

/** For each file, the outermost folder below `root` of which nothing is used, or else the file. */
function outermostUnused(root: string, files: readonly CatalogFile[], used: ReadonlySet<string>): string[] {
  const paths = files.flatMap(({ path }) =>
    [...foldersAbove(path), path].find((part) => part.length > root.length && !used.has(part)) ?? []
  );
  return [...new Set(paths)].filter((path) => !HOUSEKEEPING.test(basename(path)));
}

/** Outside a plugin, most files are a repository's own. Only those that look like a part of the catalog are named. */
function findNearMisses(files: readonly CatalogFile[], units: readonly Unit[]): Skipped[] {
  const taken = new Set(units.map(({ source }) => source));
  const pages = files.filter((file) => isPage(file) && !taken.has(file.path)).map(({ path }) => path);
  const inferred = new Set(
    units.filter(({ rank }) => rank === RANK.inferred).map((it) => dirname(it.source)),
  );
  const folders = new Set(pages.flatMap((path) => /^.*?\/commands(?=\/)/.exec(path)?.[0] ?? []));
  return [
    ...[...folders].map((path) => ({
      path,
      reason: "holds commands outside a plugin; name it as a source of its own",
    })),
    ...pages.filter((path) => inferred.has(dirname(path)) && !HOUSEKEEPING.test(basename(path)))
      .map((path) => ({ path, reason: "lacks the frontmatter of an agent or a rule" })),
  ];
}

/** Hooks and servers come first. With `selected`, only for the plugins that those units are from. */
export function findLeftOut({ units, plugins, skipped }: Layout, selected?: readonly Unit[]): Skipped[] {
  const roots = [...plugins.keys()].map(({ root }) => root);
  const wanted = selected &&
    new Set(selected.map(({ source }) => roots.find((root) => isUnder(root, source))));
  const covered = [...plugins].filter(([{ root }]) => wanted?.has(root) ?? true).reverse();
  const parts = covered.flatMap(([plugin, files]) => findOtherParts(plugin, files));
  const known = [...roots, ...units.map(({ source }) => source), ...parts.map(({ path }) => path)];
  const used = new Set(known.flatMap((path) => [path, ...foldersAbove(path)]));
  // The scripts in `hooks/` go without saying, once the hooks are named.
  const partFolders = new Set(parts.map(({ path }) => joinInside(dirname(path))));
  const isBesidePart = (root: string, path: string) =>
    foldersAbove(path).some((folder) => folder.length > root.length && partFolders.has(folder));
  const rest = covered.flatMap(([{ root, declarations }, files]) =>
    declarations.length === 0
      ? selected ? [] : findNearMisses(files, units)
      : outermostUnused(root, files.filter(({ path }) => !isBesidePart(root, path)), used)
        .map((path) => ({ path, reason: "is not among its plugin's skills, agents and commands" }))
  );
  return [...parts, ...selected ? [] : skipped, ...rest];
}

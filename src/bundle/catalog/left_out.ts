// Names what a catalog holds besides the skills, agents, rules and commands that were found in it.
import { basename, dirname } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { isObject, oneLine } from "../../text/strings.ts";
import type { Skipped } from "../format/files.ts";
import { isMarkdown } from "./classify.ts";
import { type CatalogFile, isUnder, joinInside } from "./files.ts";
import { type Layout, RANK, type Unit } from "./find.ts";
import { declaredPaths, type Plugin, readJson } from "./plugins.ts";

/** What every repository has, and nobody expects to be installed. */
const HOUSEKEEPING =
  /^(\.|(readme|licen[cs]e|notice|changelog|contributing|code_of_conduct|security)(\.|$))/i;

/** Hooks and servers, in their default files, in files that the manifest names, or in the manifest itself. */
function findOtherParts(plugin: Plugin, files: readonly CatalogFile[]): Skipped[] {
  return PLUGIN.otherParts.flatMap(({ key, path, noun }) => {
    const paths = [joinInside(plugin.root, path), ...declaredPaths(plugin, key)];
    // Without a manifest, any folder may be a plugin.
    const isPart = (found: string) =>
      plugin.declarations.length > 0 ? paths.includes(found) : `/${found}`.endsWith(`/${path}`);
    const inFiles = files.filter((file) => isPart(file.path))
      .map((file) => ({ path: file.path, value: readJson(file) }));
    const inline = plugin.declarations.flatMap(({ path, fields }) =>
      [fields[key]].flat().filter(isObject).flatMap((value) =>
        Object.keys(value).length > 0 ? { path, value } : []
      )
    );
    return [...inFiles, ...inline].map(({ path, value = {} }) => {
      const named = value[key];
      const names = oneLine(Object.keys(isObject(named) ? named : value).join(", "), 200);
      return { path, reason: `defines ${noun}${names && ` (${names})`}` };
    });
  });
}

/** For each path, its outermost folder of which nothing is used, or else the path. */
function outermostUnused(paths: readonly string[], used: ReadonlySet<string>): string[] {
  return [
    ...new Set(paths.flatMap((path) => [...foldersAbove(path), path].find((part) => !used.has(part)) ?? [])),
  ];
}

/** Outside a plugin, most files are a repository's own. Only those that look like a part of the catalog are named. */
function findNearMisses(files: readonly CatalogFile[], units: readonly Unit[]): Skipped[] {
  const taken = new Set(units.map(({ source }) => source));
  const documents = files.filter((file) => isMarkdown(file) && !taken.has(file.path)).map(({ path }) => path);
  const inferred = new Set(
    units.filter(({ rank }) => rank === RANK.inferred).map((it) => dirname(it.source)),
  );
  const folders = new Set(documents.flatMap((path) => /^.*?\/commands(?=\/)/.exec(path)?.[0] ?? []));
  return [
    ...[...folders].map((path) => ({
      path,
      reason: "holds commands outside a plugin; name it as a source of its own",
    })),
    ...documents.filter((path) => inferred.has(dirname(path)) && !HOUSEKEEPING.test(basename(path)))
      .map((path) => ({ path, reason: "lacks the frontmatter of an agent or a rule" })),
  ];
}

/** Hooks and servers come first. `isNarrowed`: only for the plugins that the selected units are from. */
export function findLeftOut(
  { units, plugins, skipped }: Layout,
  selected: readonly Unit[],
  isNarrowed: boolean,
): Skipped[] {
  const roots = [...plugins.keys()].map(({ root }) => root);
  const wanted = new Set(selected.map(({ source }) => roots.find((root) => isUnder(root, source))));
  const covered = [...plugins].filter(([{ root }]) => !isNarrowed || wanted.has(root)).reverse();
  const parts = covered.flatMap(([plugin, files]) => findOtherParts(plugin, files));

  const taken = new Set(selected);
  const { undeclared = [], offered = [] } = Object.groupBy(
    units,
    (it) => it.isUndeclared && !taken.has(it) ? "undeclared" : "offered",
  );
  const known = [...roots, ...offered.map(({ source }) => source), ...parts.map(({ path }) => path)];
  const used = new Set(known.flatMap((path) => [path, ...foldersAbove(path)]));
  const passedOver = new Set(outermostUnused(undeclared.map(({ source }) => source), used));
  // Named are a plugin's top entries and what lies beside its units. The scripts in `hooks/` go with the hooks.
  const listed = new Set([...roots, ...offered.map(({ source }) => joinInside(dirname(source)))]);
  const rest = covered.flatMap(([{ declarations }, files]) => {
    if (declarations.length === 0) return isNarrowed ? [] : findNearMisses(files, units);
    return outermostUnused(files.map(({ path }) => path), used)
      .filter((path) =>
        listed.has(joinInside(dirname(path))) && !passedOver.has(path) && !HOUSEKEEPING.test(basename(path))
      )
      .map((path) => ({ path, reason: "is not among its plugin's skills, agents and commands" }));
  });
  const reason = "holds skills, agents or rules that its plugin does not declare; --include takes them";
  return [
    ...parts,
    ...isNarrowed ? [] : [...skipped, ...[...passedOver].map((path) => ({ path, reason }))],
    ...rest,
  ];
}

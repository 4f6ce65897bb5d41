// Finds the skills, agents and rules among a catalog's files, however they are laid out.
import { basename, dirname } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { slugify } from "../../text/markdown.ts";
import type { Skipped } from "../format/files.ts";
import { fold, isJunkFile } from "../format/paths.ts";
import { isMarkdown, type Place, placeByFrontmatter, placeByPath } from "./classify.ts";
import { commandAsSkill, findCommands, type PluginCommand } from "./commands.ts";
import { type CatalogFile, isSkillFile, isUnder, joinInside, PASSED_OVER } from "./files.ts";
import { declaredPaths, findPlugins, type Plugin } from "./plugins.ts";

/** Of namesakes, the lowest rank is taken. */
export const RANK = { declared: 0, placed: 1, inferred: 2 } as const;

/** A skill with all its files, an agent or a rule. */
export interface Unit extends Place {
  /** Where it is in the catalog. */
  source: string;
  /** Each with its path in the store. A linked folder is one entry. */
  files: CatalogFile[];
  rank: number;
  /** In a plugin, but outside the folders that it declares: a template, a translation, its authors' own rules. */
  isUndeclared?: boolean;
}

export interface Layout {
  units: Unit[];
  /** Each with its files that are in no skill's folder, or are kept out of one. */
  plugins: Map<Plugin, CatalogFile[]>;
  /** Manifests and marketplace entries that gave no plugin. */
  skipped: Skipped[];
}

const parentFolder = (path: string) => joinInside(dirname(path));

/** By the outermost folder with a SKILL.md: one inside a skill is a file of that skill. */
function groupBySkill(name: string, files: readonly CatalogFile[]): Map<string | undefined, CatalogFile[]> {
  const folders = new Set(
    files.filter((file) => isSkillFile(name, file)).map(({ path }) => parentFolder(path)),
  );
  return Map.groupBy(
    files,
    ({ path }) =>
      ["", ...foldersAbove(path)].find((folder) => folders.has(folder) && !PASSED_OVER.test(folder)),
  );
}

/** A client loads a skill's folder that has a manifest as a plugin, hooks and servers included. */
function findPluginParts(folder: string, files: readonly CatalogFile[]): CatalogFile[] {
  const isAt = (place: string) => ({ path }: CatalogFile) => isUnder(joinInside(folder, place), path);
  if (!files.some(isAt(PLUGIN.manifest))) return [];
  return [PLUGIN.folder, ...PLUGIN.otherParts.map(({ path }) => path)].flatMap((it) =>
    files.filter(isAt(it))
  );
}

/** A client tells commands apart by their plugin. A store has one folder of skills, so the name has to. */
function commandUnits(commands: readonly PluginCommand[], skills: Map<Unit, Plugin>): Unit[] {
  const claims = Map.groupBy([
    ...commands,
    ...[...skills].map(([{ path }, plugin]) => ({ name: fold(basename(path)), plugin })),
  ], ({ name }) => name);
  return commands.map((command) => {
    const isShared = claims.get(command.name)!.some(({ plugin }) => plugin !== command.plugin);
    const name = isShared ? slugify(`${command.plugin.name} ${command.name}`, 64) : command.name;
    const files = commandAsSkill(command, name);
    return { kind: "skill", path: `skills/${name}`, source: command.source, files, rank: RANK.inferred };
  });
}

function toSkill(catalog: string, source: string, files: readonly CatalogFile[]): Unit {
  const path = `skills/${basename(source) || catalog}`;
  const placed = files.map((file) => ({
    ...file,
    path: `${path}/${file.path.slice(source.length).replace(/^\//, "")}`,
  }));
  return { kind: "skill", path, source, files: placed, rank: RANK.placed };
}

/** Whether a plugin's manifest, or its default folder for this kind, covers the place. */
function declares(plugin: Plugin, { kind, source }: Pick<Unit, "kind" | "source">): boolean {
  const places = [joinInside(plugin.root, `${kind}s`), ...declaredPaths(plugin, `${kind}s`)];
  return plugin.declarations.length > 0 && places.some((place) => isUnder(place, source));
}

/** The agent or rule that a file outside every skill is, or the skill that a link stands for. */
function toSingle(catalog: string, plugin: Plugin, file: CatalogFile): Unit[] {
  const source = file.path;
  const unit = (place: Place | undefined, rank: number) =>
    place ? [{ ...place, source, files: [{ ...file, path: place.path }], rank }] : [];
  const placed = placeByPath(catalog, file);
  if (placed || !isMarkdown(file)) return unit(placed, RANK.placed);
  if (declares(plugin, { kind: "agent", source })) {
    return unit({ kind: "agent", path: `agents/${basename(source)}` }, RANK.placed);
  }
  // A manifest often lags behind the agents beside it. What lies deeper in a plugin is its own.
  const isOpen = plugin.declarations.length === 0 || parentFolder(source) === plugin.root;
  return unit(isOpen ? placeByFrontmatter(file) : undefined, RANK.inferred);
}

/** Marks the units of one plugin. One that declares nothing that it has is read like a plain catalog. */
function rankByManifest(plugin: Plugin, units: readonly Unit[]): void {
  const placed = units.filter(({ rank }) => rank === RANK.placed);
  const { declared = [], others = [] } = Object.groupBy(
    placed,
    (it) => declares(plugin, it) ? "declared" : "others",
  );
  for (const unit of declared) unit.rank = RANK.declared;
  for (const unit of declared.length > 0 ? others : []) {
    unit.isUndeclared = unit.source !== plugin.root && parentFolder(unit.source) !== plugin.root;
  }
}

/** `name` is that of the catalog's own folder. */
export function findUnits(name: string, all: readonly CatalogFile[]): Layout {
  const [skills, outside, parts] = [[] as Unit[], [] as CatalogFile[], [] as CatalogFile[]];
  for (const [folder, files] of groupBySkill(name, all.filter(({ path }) => !isJunkFile(path)))) {
    if (folder === undefined) {
      for (const file of files) if (!PASSED_OVER.test(file.path)) outside.push(file);
      continue;
    }
    const own = findPluginParts(folder, files);
    parts.push(...own);
    skills.push(toSkill(name, folder, files.filter((file) => !own.includes(file))));
  }

  const { plugins, skipped } = findPlugins(name, outside.concat(parts));
  const byRoot = new Map(plugins.map((plugin) => [plugin.root, plugin]));
  const pluginAt = (path: string) =>
    byRoot.get([...foldersAbove(path), path].findLast((it) => byRoot.has(it)) ?? "")!;
  const byPlugin = Map.groupBy(outside.concat(parts), ({ path }) => pluginAt(path));
  const commands = plugins.flatMap((plugin) => {
    const folder = plugin.root === "" && name === "commands" ? "" : "commands";
    return findCommands(plugin, (byPlugin.get(plugin) ?? []).filter(isMarkdown), folder);
  });
  const commandFiles = new Set(commands.map(({ source }) => source));
  const units = [
    ...skills,
    ...commandUnits(commands, new Map(skills.map((skill) => [skill, pluginAt(skill.source)]))),
    ...outside.flatMap((file) =>
      commandFiles.has(file.path) ? [] : toSingle(name, pluginAt(file.path), file)
    ),
  ];
  for (const [plugin, own] of Map.groupBy(units, ({ source }) => pluginAt(source))) {
    rankByManifest(plugin, own);
  }
  return { units, plugins: new Map(plugins.map((plugin) => [plugin, byPlugin.get(plugin) ?? []])), skipped };
}

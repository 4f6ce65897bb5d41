// Finds the skills, agents and rules among a catalog's files, however they are laid out.
import { basename, dirname } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { field, parseFrontmatter, textField } from "../../text/frontmatter.ts";
import { slugify } from "../../text/markdown.ts";
import { fold, isJunkFile } from "../format/paths.ts";
import type { Kind } from "../places.ts";
import type { Skipped } from "../select.ts";
import { commandAsSkill, findCommands, type PluginCommand } from "./commands.ts";
import { type CatalogFile, isSkillFile, isUnder, joinInside, PASSED_OVER, readText } from "./files.ts";
import { declaredPaths, findPlugins, type Plugin } from "./plugins.ts";

/** Of namesakes, the lowest rank is taken. */
export const RANK = { declared: 0, placed: 1, inferred: 2 } as const;

/** A skill with all its files, an agent or a rule. */
export interface Unit {
  kind: Kind;
  /** Where it goes in the store: `skills/deploy`, `rules/naming.md`. */
  path: string;
  /** Where it is in the catalog. */
  source: string;
  /** Each with its path in the store. A linked folder is one entry. */
  files: CatalogFile[];
  rank: number;
}

export interface Layout {
  units: Unit[];
  /** Each with its files that are in no skill's folder, or are kept out of one. */
  plugins: Map<Plugin, CatalogFile[]>;
  /** Manifests and marketplace entries that gave no plugin. */
  skipped: Skipped[];
}

type Place = Pick<Unit, "kind" | "path">;

const parentFolder = (path: string) => joinInside(dirname(path));

export function isPage({ path, kind }: CatalogFile): boolean {
  return kind !== "directory" && /^(?!\.|readme\.md$).*\.mdc?$/is.test(basename(path));
}

/** By the nearest folder named `skills`, `agents` or `rules`, or by the file's ending. */
function placeByPath(catalog: string, file: CatalogFile): Place | undefined {
  const names = [catalog, ...file.path.split("/")];
  const name = names.pop()!;
  const nearest = (pattern: RegExp) => names.findLastIndex((folder) => pattern.test(folder));
  const at = nearest(/^(skills|agents|rules)$/i);
  const shelf = names[at]?.toLowerCase();
  const rule = (from: number): Place => (
    { kind: "rule", path: ["rules", ...from < 0 ? [] : names.slice(from + 1), name].join("/") }
  );
  if (file.kind === "symlink" && shelf === "skills") return { kind: "skill", path: `skills/${name}` };
  if (!isPage(file)) return undefined;
  if (shelf === "rules") return rule(at);
  if (/\.instructions\.md$/i.test(name)) return rule(shelf ? -1 : names.indexOf("instructions"));
  if (/\.mdc$/i.test(name)) return rule(-1);
  return shelf === "agents" || /\.agent\.md$/i.test(name)
    ? { kind: "agent", path: `agents/${name}` }
    : undefined;
}

/** A page of documentation may have a name and a description too, so below the top it takes one more sign. */
function placeByFrontmatter(file: CatalogFile): Place | undefined {
  const name = basename(file.path);
  if (/(^|\/)(\.|commands\/)|\.(prompt|chatmode)\.md$/i.test(file.path)) return undefined;
  const { fields } = parseFrontmatter(readText(file));
  const has = (...keys: string[]) => keys.some((key) => field(fields, key) !== undefined);
  const isAtTop = name === file.path;
  if (has("globs", "alwaysApply", "applyTo") || (isAtTop && has("paths"))) {
    return { kind: "rule", path: `rules/${name}` };
  }
  const isAgent = isAtTop
    ? has("name", "tools", "model")
    : has("name") && (has("tools", "model") || `${textField(fields, "name")}.md` === name);
  return isAgent && has("description") ? { kind: "agent", path: `agents/${name}` } : undefined;
}

/** By the outermost folder with a SKILL.md: one inside a skill is a file of that skill. */
function groupBySkill(files: readonly CatalogFile[]): Map<string | undefined, CatalogFile[]> {
  const folders = new Set(files.filter(isSkillFile).map(({ path }) => parentFolder(path)));
  return Map.groupBy(
    files,
    ({ path }) =>
      ["", ...foldersAbove(path)].find((folder) => folders.has(folder) && !PASSED_OVER.test(folder)),
  );
}

/** A client loads a skill's folder that has a manifest as a plugin, hooks and servers included. */
function findPluginParts(folder: string, files: readonly CatalogFile[]): CatalogFile[] {
  const isAt = (place: string) => ({ path }: CatalogFile) => isUnder(joinInside(folder, place), path);
  if (!files.some(isAt(PLUGIN.folder))) return [];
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

/** `name` is that of the catalog's own folder. */
export function findUnits(name: string, all: readonly CatalogFile[]): Layout {
  const groups = groupBySkill(all.filter(({ path }) => !isJunkFile(path)));
  const loose = (groups.get(undefined) ?? []).filter(({ path }) => !PASSED_OVER.test(path));
  const parts: CatalogFile[] = [];
  const skills = [...groups].flatMap(([source, files]) => {
    if (source === undefined) return [];
    const path = `skills/${basename(source) || name}`;
    const own = findPluginParts(source, files);
    parts.push(...own);
    const placed = files.filter((file) => !own.includes(file))
      .map((file) => ({ ...file, path: `${path}/${file.path.slice(source && source.length + 1 || 0)}` }));
    return { kind: "skill" as const, path, source, files: placed };
  });

  const { plugins, skipped } = findPlugins(name, [...loose, ...parts]);
  const byRoot = new Map(plugins.map((plugin) => [plugin.root, plugin]));
  const pluginAt = (path: string) =>
    byRoot.get([...foldersAbove(path), path].findLast((it) => byRoot.has(it)) ?? "")!;
  const isDeclared = (key: string, source: string) => {
    const plugin = pluginAt(source);
    const places = plugin.declarations.length
      ? [joinInside(plugin.root, key), ...declaredPaths(plugin, key)]
      : [];
    return places.some((place) => isUnder(place, source));
  };
  const rank = (key: string, source: string) => isDeclared(key, source) ? RANK.declared : RANK.placed;
  const units: Unit[] = skills.map((skill) => ({ ...skill, rank: rank("skills", skill.source) }));

  const byPlugin = Map.groupBy([...loose, ...parts], ({ path }) => pluginAt(path));
  const commands = plugins.flatMap((plugin) => {
    const folder = plugin.root === "" && name === "commands" ? "" : "commands";
    return findCommands(plugin, (byPlugin.get(plugin) ?? []).filter(isPage), folder);
  });
  units.push(...commandUnits(commands, new Map(units.map((skill) => [skill, pluginAt(skill.source)]))));

  const commandFiles = new Set(commands.map(({ source }) => source));
  for (const file of loose.filter(({ path }) => !commandFiles.has(path))) {
    const source = file.path;
    const add = (place: Place, rank: number) =>
      units.push({ ...place, source, files: [{ ...file, path: place.path }], rank });
    const placed = placeByPath(name, file);
    if (placed) add(placed, placed.kind === "skill" ? RANK.placed : rank(`${placed.kind}s`, source));
    else if (!isPage(file)) continue;
    else if (isDeclared("agents", source)) {
      add({ kind: "agent", path: `agents/${basename(source)}` }, RANK.declared);
    } // A manifest often lags behind the agents beside it. What lies deeper in a plugin is its own.
    else if (pluginAt(source).declarations.length === 0 || byRoot.has(parentFolder(source))) {
      const inferred = placeByFrontmatter(file);
      if (inferred) add(inferred, RANK.inferred);
    }
  }
  return { units, plugins: new Map(plugins.map((plugin) => [plugin, byPlugin.get(plugin) ?? []])), skipped };
}

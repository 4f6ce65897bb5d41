// Reads what a catalog's plugin manifests and marketplace declare. Their paths only select among its files.
import { basename } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { parseLooseJson } from "../../store/config.ts";
import { foldersAbove } from "../../store/journal_files.ts";
import { appendToGroup } from "../../text/groups.ts";
import { isObject, oneLine } from "../../text/strings.ts";
import type { Skipped } from "../format/files.ts";
import { type CatalogFile, joinInside, readText } from "./files.ts";

type Json = Record<string, unknown>;

/** A plugin's own manifest, or its entry in a marketplace. */
interface Declaration {
  /** The file that holds it. */
  path: string;
  fields: Json;
}

export interface Plugin {
  name: string;
  /** Its folder in the catalog. */
  root: string;
  /** Empty for the catalog's own folder, which counts as a plugin since a manifest is optional. */
  declarations: Declaration[];
}

export function readJson(file: CatalogFile): Json | undefined {
  const { value } = parseLooseJson(readText(file));
  return isObject(value) ? value : undefined;
}

/** The first text that the plugin's declarations give for a key. */
export function declaredText(
  { declarations }: Pick<Plugin, "declarations">,
  key: string,
): string | undefined {
  return declarations.map(({ fields }) => fields[key]).find((value) => typeof value === "string");
}

/** The files and folders that a key names, as paths in the catalog. */
export function declaredPaths({ root, declarations }: Plugin, key: string): string[] {
  return declarations.flatMap(({ fields }) => fields[key])
    .flatMap((path) => typeof path === "string" ? joinInside(root, path) : []);
}

function folderOfManifest(path: string, manifest: string): string | undefined {
  return `/${path}`.endsWith(`/${manifest}`) ? path.slice(0, -manifest.length - 1) : undefined;
}

/** Where a marketplace's entry may point, the likelier first. `base` is the marketplace's `pluginRoot`. */
function listPlaces(root: string, base: string, source: unknown): string[] {
  if (typeof source !== "string") return [];
  const places = [joinInside(root, base, source), joinInside(root, source)];
  return source.startsWith(".") ? places.reverse() : places;
}

const quote = (value: unknown, max: number) => oneLine(JSON.stringify(value ?? null), max);

/** The plugins, innermost first, and the manifests and marketplace entries that give none. */
export function findPlugins(
  name: string,
  files: readonly CatalogFile[],
): { plugins: Plugin[]; skipped: Skipped[] } {
  const byRoot = new Map<string, Declaration[]>([["", []]]);

  const skipped: Skipped[] = [];
  const read = (manifest: string) =>
    files.flatMap((file) => {
      const { path } = file;
      const root = folderOfManifest(path, manifest);
      if (root === undefined) return [];
      const fields = readJson(file);
      if (!fields) {
        skipped.push({ path, reason: "is not a JSON object, so only the default folders are read" });
      }
      return { root, path, fields: fields ?? {} };
    });

  for (const manifest of read(PLUGIN.manifest)) appendToGroup(byRoot, manifest.root, manifest);
  const folders = new Set(["", ...files.flatMap(({ path }) => foldersAbove(path))]);
  for (const { root, path, fields: { plugins, metadata } } of read(PLUGIN.marketplace)) {
    const base = isObject(metadata) && typeof metadata.pluginRoot === "string" ? metadata.pluginRoot : "";
    for (const fields of [plugins].flat().filter(isObject)) {
      const folder = listPlaces(root, base, fields.source).find((place) => folders.has(place));
      if (folder !== undefined) appendToGroup(byRoot, folder, { path, fields });
      else {
        const [name, where] = [quote(fields.name, 80), quote(fields.source, 200)];
        skipped.push({ path, reason: `lists the plugin ${name}, whose files are not here: ${where}` });
      }
    }
  }
  const plugins = [...byRoot].map(([root, declarations]) => (
    { root, declarations, name: declaredText({ declarations }, "name") ?? (basename(root) || name) }
  ));
  return { plugins: plugins.sort((a, b) => b.root.length - a.root.length), skipped };
}

// Reads a plain catalog, a plugin or a marketplace of plugins into what the plan installs.
import { basename, join } from "pathe";
import { PLUGIN } from "../../clients/files.ts";
import { Refusal } from "../../refusal.ts";
import { decode } from "../../text/strings.ts";
import type { Skipped } from "../format/files.ts";
import { collisions, fold, unitKeys } from "../format/paths.ts";
import { readWithinLimits, toBundleItem, whyNotExportable } from "../gather.ts";
import { includer, unmatchedWarnings } from "../select.ts";
import type { Item } from "../verify.ts";
import type { CatalogFile } from "./files.ts";
import { findUnits, type Unit } from "./find.ts";
import { findLeftOut } from "./left_out.ts";
import { declaredText } from "./plugins.ts";
import { checkSkill } from "./skill_check.ts";

export interface CatalogFolder {
  /** The folder's or repository's own name. A skill at its top is called that. */
  name: string;
  files: readonly CatalogFile[];
  /** Put before the paths that the result names. */
  label?: string;
}

export interface CatalogOptions {
  /** Globs for a path in the store or in the catalog. One matching file selects its whole skill. */
  include: readonly string[];
  /** Also takes what lies in a plugin outside the folders that it declares. Else only its place in `include` does. */
  takesUndeclared?: boolean;
  /** One such file leaves its skill, agent or rule out, without a word. */
  isIgnored?(file: CatalogFile): boolean;
}

export interface Catalog {
  items: Item[];
  /** Namesakes that differ. They are not in `items`; pass them on as the incoming bundle's `refused`. */
  refused: Refusal[];
  skipped: Skipped[];
  warnings: string[];
  /** Of a plugin at the top of the first folder. */
  version?: string;
  /** Where each skill, agent or rule of `items` was found, by `unitKey`. Identical copies give several places. */
  sources: Map<string, string[]>;
  /** The places of all that were found, selected or not. */
  found: Set<string>;
}

type Loaded = Unit & { items: Item[] };

/** Without links and files that no store takes. Each is named in `skipped`. */
function keepPortable(units: readonly Unit[], skipped: Skipped[]): Unit[] {
  const isLink = ({ path, files }: Unit) => files[0]?.path === path && files[0].kind === "symlink";
  const real = new Set(units.filter((unit) => !isLink(unit)).map(({ path }) => path));
  // Installers keep one copy and link the other clients' folders to it.
  return units.filter((unit) => !isLink(unit) || !real.has(unit.path)).flatMap((unit) => {
    const files = unit.files.filter((file) => {
      const reason = whyNotExportable(file.path, file);
      if (reason) skipped.push({ path: unit.source + file.path.slice(unit.path.length), reason });
      return !reason;
    });
    return files.length > 0 ? { ...unit, files } : [];
  });
}

function load(units: readonly Unit[]): Promise<Loaded[]> {
  const read = readWithinLimits(units.flatMap(({ files }) => files));
  return Promise.all(units.map(async (unit) => {
    const items = read.splice(0, unit.files.length).map((file) => toBundleItem(file, unit.kind, "project"));
    return { ...unit, items: await Promise.all(items) };
  }));
}

function isSame({ items: a }: Loaded, { items: b }: Loaded): boolean {
  return a.length === b.length &&
    a.every(({ path, sha256 }, at) => path === b[at]!.path && sha256 === b[at]!.sha256);
}

function duplicateName(first: Unit, second: Unit): Refusal {
  return new Refusal(
    "duplicate-name",
    `${first.source} and ${second.source} differ, and both would become ${second.path}`,
    "Rename one, or choose one by giving --include its place in the catalog.",
    second.path,
  );
}

function findWarnings({ kind, path, items }: Loaded): string[] {
  const documents = items.filter((item) => /\.md$/i.test(item.path));
  const main = kind === "skill"
    ? documents.find((document) => fold(document.path) === `${fold(path)}/skill.md`)
    : documents[0];
  const text = main ? decode(main.bytes) : "";
  const check = kind === "skill" ? checkSkill(basename(path), text) : undefined;
  return [
    ...check?.fault ? [check.fault] : [],
    ...check?.warnings ?? [],
    ...text.includes(`\${${PLUGIN.rootVariable}}`)
      ? [`it uses \${${PLUGIN.rootVariable}}, which is set only in a plugin`]
      : [],
  ].map((warning) => `${path}: ${warning}`);
}

/** Several folders are read as one catalog. Throws only past a bundle's limits, or where a file cannot be read. */
export async function readCatalog(
  folders: readonly CatalogFolder[],
  options: CatalogOptions,
): Promise<Catalog> {
  const { include, takesUndeclared, isIgnored = () => false } = options;
  const isIncluded = includer(include);
  const isOffered = (unit: Unit) => takesUndeclared || !unit.isUndeclared;
  // A glob may name a file by its place in the catalog or, if its unit is offered, in the store.
  const listPaths = (unit: Unit) =>
    unit.files.flatMap(({ path }) => {
      const inCatalog = join(unit.source, path.slice(unit.path.length + 1));
      return isOffered(unit) ? [inCatalog, path] : [inCatalog];
    });
  const isSelected = (unit: Unit) =>
    (include.length === 0 ? isOffered(unit) : listPaths(unit).some(isIncluded)) &&
    !unit.files.some(isIgnored);
  const layouts = folders.map(({ name, files, label = "" }) => {
    const layout = findUnits(name, files);
    const selected = layout.units.filter(isSelected);
    const leftOut = findLeftOut(layout, selected, include.length > 0);
    return {
      ...layout,
      found: layout.units.map(({ source }) => join(label, source)),
      selected: selected.map((unit) => ({ ...unit, source: join(label, unit.source) })),
      leftOut: leftOut.map(({ path, reason }) => ({ path: join(label, path), reason })),
    };
  });
  const skipped = layouts.flatMap(({ leftOut }) => leftOut);
  const loaded = await load(keepPortable(layouts.flatMap(({ selected }) => selected), skipped));

  const [taken, refused, sources] = [[] as Loaded[], [] as Refusal[], new Map<string, string[]>()];
  for (const [key, namesakes] of Map.groupBy(loaded, ({ path }) => fold(path))) {
    const [first] = namesakes.sort((a, b) => a.rank - b.rank) as [Loaded];
    taken.push(first);
    sources.set(key, namesakes.filter((unit) => isSame(first, unit)).map(({ source }) => source));
    for (const other of namesakes.filter((unit) => !isSame(first, unit))) {
      if (other.rank === first.rank) refused.push(duplicateName(first, other));
      else skipped.push({ path: other.source, reason: `has the name of ${first.source}` });
    }
  }
  refused.push(...collisions(taken.flatMap(({ items }) => items.map(({ path }) => path))));
  const refusedUnits = unitKeys(refused);
  const accepted = taken.filter(({ path }) => !refusedUnits.has(fold(path)));
  const top = [...layouts[0]?.plugins.keys() ?? []].at(-1);
  return {
    items: accepted.flatMap(({ items }) => items),
    refused,
    skipped,
    warnings: [
      ...include.length
        ? unmatchedWarnings(include, layouts.flatMap(({ units }) => units.flatMap(listPaths)))
        : [],
      ...accepted.flatMap(findWarnings),
    ],
    version: top && declaredText(top, "version"),
    sources,
    found: new Set(layouts.flatMap(({ found }) => found)),
  };
}

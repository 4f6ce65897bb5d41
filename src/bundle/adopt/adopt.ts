// Collects what agent clients already load, so that it can be imported like a bundle.
import type { Host } from "../../store/host.ts";
import { Refusal, Refusals } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { collisions, fold } from "../format/paths.ts";
import { readWithinLimits, toBundleItem, whyNotExportable } from "../gather.ts";
import type { IncomingBundle } from "../install/admit.ts";
import { ADOPTED } from "../places.ts";
import { includer, type Skipped } from "../select.ts";
import type { Item } from "../verify.ts";
import { findUnits, type Unit } from "./find.ts";

export interface AdoptRequest {
  folders: readonly string[];
  include: readonly string[];
  /** Whether keryx itself put this file there, as a copy or an index of what the store holds. */
  isKeryxCopy(real: string): boolean;
}

function sourcePath(unit: Unit, path: string): string {
  return unit.source + path.slice(unit.path.length);
}

function sameFiles(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length &&
    a.every(({ path, sha256 }, at) => path === b[at]!.path && sha256 === b[at]!.sha256);
}

export async function gatherAdoption(
  host: Host,
  request: AdoptRequest,
): Promise<{ incoming: IncomingBundle; skipped: Skipped[] }> {
  const shown = (path: string) => displayPath(host.roots, path);
  const isIncluded = includer(request.include);
  const skipped: Skipped[] = [];
  const unitsIn = (folder: string) => {
    try {
      return [...findUnits(host.system, folder)];
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "symlink-refused") throw error;
      skipped.push({ path: shown(folder), reason: "is a symbolic link that leads out of the project" });
      return [];
    }
  };
  const units = request.folders.flatMap(unitsIn)
    .filter((unit) => unit.files.some(({ path }) => isIncluded(path)))
    .filter((unit) => !unit.files.some(({ file }) => request.isKeryxCopy(file.real)));

  const isLink = ({ path, files }: Unit) => files[0]?.path === path && files[0].kind === "symlink";
  const real = new Set(units.filter((unit) => !isLink(unit)).map(({ path }) => path));
  for (const unit of units) {
    // Installers keep one copy and link the other clients' folders to it.
    const isMirror = isLink(unit) && real.has(unit.path);
    unit.files = unit.files.filter((file) => {
      const reason = whyNotExportable(file.path, file);
      if (reason && !isMirror) skipped.push({ path: shown(sourcePath(unit, file.path)), reason });
      return !reason;
    });
  }

  const read = readWithinLimits(units.flatMap(({ files }) => files));
  const loaded = await Promise.all(
    units.filter(({ files }) => files.length > 0).map(async (unit) => {
      const items = read.splice(0, unit.files.length).map((file) => toBundleItem(file, unit.kind, "project"));
      return { unit, items: await Promise.all(items) };
    }),
  );

  const byPath = [...Map.groupBy(loaded, ({ unit }) => fold(unit.path)).values()];
  const rivals = byPath.flatMap(([first, ...others]) =>
    others.filter(({ items }) => !sameFiles(first!.items, items)).map(({ unit }) =>
      new Refusal(
        "duplicate-name",
        `${shown(first!.unit.source)} and ${shown(unit.source)} differ, and both would become ${unit.path}`,
        "Rename or remove one, or name the folder to adopt: `keryx adopt <folder>`.",
        unit.path,
      )
    )
  );
  const items = byPath.flatMap(([first]) => first!.items);
  const refusals = [...rivals, ...collisions(items.map(({ path }) => path))];
  if (refusals.length > 0) throw new Refusals(refusals);
  return { incoming: { bundleId: ADOPTED, sourceScope: "project", items }, skipped };
}

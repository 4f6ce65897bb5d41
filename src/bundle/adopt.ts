// Collects what agent clients already load, so that it can be imported like a bundle.
import { basename } from "pathe";
import { Refusal } from "../refusal.ts";
import type { Host } from "../store/host.ts";
import { displayPath } from "../store/roots.ts";
import { isUnder, listFolder } from "./catalog/files.ts";
import { readCatalog } from "./catalog/read.ts";
import type { Skipped } from "./format/files.ts";
import { unitKey } from "./format/paths.ts";
import type { IncomingBundle } from "./install/admit.ts";
import { ADOPTED } from "./places.ts";

export interface AdoptRequest {
  folders: readonly string[];
  include: readonly string[];
  /** Whether keryx itself put this file there, as a copy or an index of what the store holds. */
  isKeryxCopy(real: string): boolean;
}

export async function gatherAdoption(
  { system, roots }: Host,
  request: AdoptRequest,
): Promise<{ incoming: IncomingBundle; skipped: Skipped[]; warnings: string[] }> {
  const linked: Skipped[] = [];
  const folders = request.folders.flatMap((folder) => {
    const label = displayPath(roots, folder);
    try {
      return { name: basename(folder), label, files: listFolder(system, folder) };
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "symlink-refused") throw error;
      linked.push({ path: label, reason: "is a symbolic link that leads out of the project" });
      return [];
    }
  });
  const { items, refused, skipped, warnings, sources, found } = await readCatalog(folders, {
    include: request.include,
    takesUndeclared: true,
    isIgnored: ({ file }) => file.real !== undefined && request.isKeryxCopy(file.real),
  });
  const wasRead = (place: string) =>
    folders.some(({ label }) => label === "." ? !/^(~?\/|[A-Z]:)/.test(place) : isUnder(label, place));
  const incoming: IncomingBundle = {
    bundleId: ADOPTED,
    sourceScope: "project",
    items: items.map((item) => ({ ...item, adoptedFrom: sources.get(unitKey(item.path))![0] })),
    refused,
    // One that is gone from the folders just read has only moved. Release 1.0.0 recorded no place.
    isOtherSource: ({ path, adoptedFrom }) =>
      adoptedFrom !== undefined && !sources.get(unitKey(path))?.includes(adoptedFrom) &&
      (found.has(adoptedFrom) || !wasRead(adoptedFrom)),
  };
  return { incoming, skipped: [...linked, ...skipped], warnings };
}

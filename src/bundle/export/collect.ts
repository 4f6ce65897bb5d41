import type { Host } from "../../store/host.ts";
import { storePath } from "../../store/journal_place.ts";
import type { Scope } from "../../store/roots.ts";
import type { WalkedEntry } from "../../store/system.ts";
import { compareText } from "../../text/strings.ts";
import type { BundleFile, Skipped } from "../format/files.ts";
import { kindAt, reservedPathProblem } from "../format/paths.ts";
import { readWithinLimits, whyNotExportable } from "../gather.ts";
import { type Kind, kindPlaces } from "../places.ts";
import { includer } from "../select.ts";

export interface Selection {
  include: readonly string[];
  /** Empty means every kind. */
  kinds: readonly Kind[];
}

/** What is at or below a place, by store-relative path. A folder comes only if it was not entered. */
function* entriesAt({ system, roots }: Host, scope: Scope, place: string): Generator<WalkedEntry> {
  const full = storePath(roots, scope, place);
  const info = system.stat(full);
  if (info?.isFile) yield { name: place, path: place, kind: "file", file: system.check(full) };
  const isEntered = ({ path }: WalkedEntry) => !reservedPathProblem(`${place}/${path}`);
  for (const entry of info?.isDirectory ? system.walk(full, isEntered) : []) {
    if (entry.kind !== "directory" || !isEntered(entry)) yield { ...entry, path: `${place}/${entry.path}` };
  }
}

/** The selected files of a store in the order of their paths, and those among them that cannot be exported. */
export function collect(
  host: Host,
  scope: Scope,
  selection: Selection,
): { files: BundleFile[]; skipped: Skipped[] } {
  const isIncluded = includer(selection.include);
  const found: WalkedEntry[] = [];
  const skipped: Skipped[] = [];
  for (const { place, kind } of kindPlaces(scope)) {
    if (selection.kinds.length > 0 && !selection.kinds.includes(kind)) continue;
    for (const entry of entriesAt(host, scope, place)) {
      const { path } = entry;
      if (!isIncluded(path) || path === "memory/.gitignore") continue;
      const reason = whyNotExportable(path, entry) ??
        (kindAt(path, scope) === kind ? undefined : `does not have a valid path for the kind ${kind}`);
      if (reason) skipped.push({ path, reason });
      else found.push(entry);
    }
  }
  return { files: readWithinLimits(found.sort((a, b) => compareText(a.path, b.path))), skipped };
}

import { Refusal } from "../../refusal.ts";
import { recordText } from "../../store/records.ts";
import type { System } from "../../store/system.ts";
import { encode } from "../../text/strings.ts";
import { packArchive, type PackOptions } from "../format/archive_write.ts";
import { writeFolder } from "../format/folder.ts";
import { GITATTRIBUTES, isArchiveName, MANIFEST } from "../places.ts";
import type { BuiltBundle } from "./build.ts";

const KEEP_LINE_ENDS =
  "# The checksums in bundle.json cover every byte, so git must not convert line ends.\n* -text\n";

export function requireFreeOutput(system: System, out: string): void {
  const kind = system.kind(out);
  if (!kind || (kind === "directory" && !isArchiveName(out) && system.list(out).length === 0)) return;
  const hint = "Name a new file, or a new or empty folder. keryx overwrites nothing.";
  throw new Refusal("output-exists", `${out} already exists`, hint, out);
}

/** Writes an archive or a folder, by the name of `out`. */
export async function writeBundle(
  system: System,
  out: string,
  { manifest, items }: BuiltBundle,
  options: PackOptions,
): Promise<void> {
  const manifestFile = { path: MANIFEST, bytes: encode(recordText(manifest)) };
  if (isArchiveName(out)) {
    system.write(out, await packArchive([manifestFile, ...items], new Date(manifest.createdAt), options));
  } else {
    // The manifest comes last, so that a folder that was cut off is not a bundle.
    writeFolder(system, out, [
      ...items,
      { path: GITATTRIBUTES, bytes: encode(KEEP_LINE_ENDS) },
      manifestFile,
    ], options.progress);
  }
}

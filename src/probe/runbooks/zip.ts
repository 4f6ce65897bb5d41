// The limits on a zip that holds a runbook.
import { Refusal } from "../../refusal.ts";
import { badArchive, unzip as readZip, type ZipFile } from "../../store/zip.ts";

export const MAX_ZIP_BYTES = 32 << 20;
const MAX_ENTRIES = 2000;

function tooLarge(what: string): Refusal {
  return new Refusal("archive-too-large", `The archive has more than ${what}`, "Pack only the skill.");
}

/** The regular files. Their paths are as packed, and not yet checked. */
export function unzip(zip: Uint8Array): Promise<ZipFile[]> {
  let [entries, bytes] = [0, 0];
  return readZip(zip, ({ path, kind, size }) => {
    if (++entries > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} entries`);
    if (kind === "directory") return false;
    if ((bytes += size) > MAX_ZIP_BYTES) throw tooLarge(`${MAX_ZIP_BYTES >> 20} MB of content`);
    if (kind !== "file") throw badArchive(`holds a link or special file: ${path}`);
    return true;
  });
}

// The files of a folder or an archive on this machine.
import { Refusal } from "../../refusal.ts";
import type { System, WalkedEntry } from "../../store/system.ts";
import { isExecutable } from "../format/files.ts";
import { isJunkFile } from "../format/paths.ts";
import { countEntries, MAX_SOURCE_BYTES } from "./limits.ts";
import type { SourceFile } from "./snapshot.ts";

function isWanted({ path, name }: WalkedEntry): boolean {
  return name !== ".git" && !/^(node_modules|\.metaproject|\.keryx)$/.test(path) && !isJunkFile(path);
}

/** No file is read until all are within the limits. */
export async function readLocal(system: System, path: string, location: string): Promise<SourceFile[]> {
  const info = system.stat(path);
  if (!info) {
    const hint = "Put it back there, or add it again from where it is now.";
    throw new Refusal("source-unreachable", `${location} does not exist`, hint);
  }
  if (!info.isDirectory) {
    const { readSourceArchive } = await import("./archive.ts");
    return readSourceArchive(system.readBytes(path, MAX_SOURCE_BYTES)!, location);
  }
  const count = countEntries(location);
  const found = [];
  for (const entry of system.walk(path, isWanted)) {
    if (!isWanted(entry)) continue;
    const info = entry.kind === "file" ? entry.file.stat() : undefined;
    count(info?.size ?? 0);
    if (info || entry.kind === "symlink") found.push({ ...entry, info });
  }
  return found.map(({ path, file, info }) =>
    info
      ? { path, bytes: file.read(), executable: isExecutable(info) }
      : { path, bytes: new Uint8Array(), isLink: true }
  );
}

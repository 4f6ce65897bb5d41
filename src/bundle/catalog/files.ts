// A catalog's files, on disk or in memory. Each is read only if it is needed.
import { basename, join } from "pathe";
import type { EntryKind } from "../../store/entry.ts";
import type { System, WalkedEntry } from "../../store/system.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { compareText, decode } from "../../text/strings.ts";
import type { BundleFile } from "../format/files.ts";
import { isJunkFile } from "../format/paths.ts";
import type { FoundFile } from "../gather.ts";

export interface CatalogFile extends FoundFile {
  kind: EntryKind;
}

/** Folders that hold no part of a catalog, unless they are inside a skill. */
export const PASSED_OVER = /(^|\/)(\.git|\.metaproject|\.keryx|node_modules)(\/|$)/;

/** `catalog` is the name of the folder that the path is in. A command or an agent may be called `skill`. */
export function isSkillFile(catalog: string, { path, kind }: Pick<CatalogFile, "path" | "kind">): boolean {
  return kind !== "directory" && /(^|\/)skill\.md$/i.test(path) &&
    !/(?<!\/skills)\/(commands|agents|rules)\/skill\.md$/.test(`/${catalog}/${path}`);
}

/** A folder is listed only where it was not entered. Links are never followed. */
export function listFolder(system: System, dir: string): CatalogFile[] {
  const list = (folder: WalkedEntry["file"], prefix: string, isBelowSkill: boolean): CatalogFile[] => {
    const entries = folder.list().map(({ name, kind }) => ({
      path: prefix + name,
      kind,
      file: folder.child(name),
    }));
    const isInSkill = isBelowSkill || entries.some((entry) => isSkillFile(basename(dir), entry));
    const closed = isInSkill ? /(^|\/)\.git$/ : PASSED_OVER;
    return entries.filter(({ path }) => !isJunkFile(path)).flatMap((entry) =>
      entry.kind === "directory" && !closed.test(entry.path)
        ? list(entry.file, `${entry.path}/`, isInSkill)
        : entry
    );
  };
  return list(system.check(dir), "", false);
}

export function inMemory(files: readonly BundleFile[]): CatalogFile[] {
  return files.toSorted((a, b) => compareText(a.path, b.path)).map(({ path, bytes, executable }) => ({
    path,
    kind: "file",
    file: { stat: () => ({ size: bytes.length, mode: null, executable }), read: () => bytes },
  }));
}

/** Empty for a link, and for a file past the limit of what people edit. */
export function readText({ kind, file }: CatalogFile): string {
  return kind === "file" && (file.stat()?.size ?? Infinity) <= MAX_EDITED_FILE_BYTES
    ? decode(file.read())
    : "";
}

/** Whether a relative path is `folder` or lies below it. The empty path is the catalog itself. */
export function isUnder(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Joins relative paths, and gives the catalog itself as the empty path. */
export function joinInside(...paths: string[]): string {
  return join(...paths).replace(/^\.(\/|$)|\/$/g, "");
}

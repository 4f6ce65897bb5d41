// A file as the lock describes it.
import { dirname } from "pathe";
import { sha256Bulk } from "../../store/digest.ts";
import { isConvertible, withLf } from "../../text/line_ends.ts";
import type { Item } from "../verify.ts";
import type { LockedFile } from "./lock.ts";

type Content = Pick<Item, "bytes" | "sha256">;

/** Undefined if the file has no CRLF that git would convert. */
async function digestWithLf({ bytes }: Content): Promise<string | undefined> {
  const converted = isConvertible(bytes) ? withLf(bytes) : bytes;
  return converted.length < bytes.length ? await sha256Bulk(converted) : undefined;
}

export async function toLockedFile(item: Item): Promise<LockedFile> {
  return { sha256: item.sha256, mode: item.executable ? "755" : "644", lfSha256: await digestWithLf(item) };
}

/** Whether the content is the pinned one, but for line ends that git converted on its way. */
export async function matchesLock(content: Content, { sha256, lfSha256 }: LockedFile): Promise<boolean> {
  return content.sha256 === sha256 ||
    (await digestWithLf(content) ?? content.sha256) === (lfSha256 ?? sha256);
}

export function isSameFile(a: LockedFile, b: LockedFile | undefined): boolean {
  return a.sha256 === b?.sha256 && a.mode === b.mode && a.lfSha256 === b.lfSha256;
}

/** The folders that these paths make a skill. */
export function skillFolders(paths: readonly string[]): string[] {
  return paths.filter((path) => /^(project-)?skills\/.+\/skill\.md$/is.test(path)).map(dirname);
}

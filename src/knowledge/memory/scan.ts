import { sha256 } from "../../store/digest.ts";
import type { Entry } from "../../store/entry.ts";
import type { Store } from "../../store/host.ts";
import { memoryDir } from "../../store/layout.ts";
import { TEMP_SUFFIX } from "../../store/paths.ts";
import type { Scope } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";
import { splitLines } from "../../text/strings.ts";
import { DOCUMENT_REMEDIES } from "../documents.ts";
import { type EntryContent, type EntryFault, parseEntry } from "./entry.ts";

export const MAX_ENTRY_BYTES = 1 << 20;

export interface MemoryEntry extends EntryContent {
  /** `<folder>/<name>`, unique within a scope. */
  id: string;
  scope: Scope;
  path: string;
  /** The whole file. */
  source: string;
}

export interface MemoryProblem {
  path: string;
  reason: EntryFault | "unreadable-folder" | "unreadable-file" | "not-a-regular-file" | "unexpected-entry";
}

export const PROBLEM_REMEDIES: Record<MemoryProblem["reason"], string> = {
  ...DOCUMENT_REMEDIES,
  "missing-title": "Begin the file with a `# Title` line.",
  "invalid-source-harness": "Give Source-Harness one client id, such as claude.",
  "invalid-target-harnesses": "List client ids in Target-Harnesses, or delete the line.",
  "duplicate-harness-header": "Keep one line for each client header.",
  "misplaced-harness-header": "Move the client header above the first section.",
  "unreadable-folder": "Make it a folder that you can read.",
  "unreadable-file": "Make it readable, and smaller than 1 MiB.",
  "not-a-regular-file": "Replace it with a real file or folder.",
  "unexpected-entry": "Keep only <folder>/<name>.md files in memory/.",
};

/** With any problem, `entries` is only a part of what is there. */
export interface MemoryScan {
  entries: MemoryEntry[];
  problems: MemoryProblem[];
}

/** The same for a checkout with CRLF line ends. */
export function entryDigest(source: string): string {
  return sha256(splitLines(source).join("\n").trim());
}

/** What editors and file managers leave behind, and pages about the folder itself. */
function isLitter(name: string): boolean {
  return /^[.#]|~$|^(readme\.md|thumbs\.db|desktop\.ini)$/i.test(name) || name.endsWith(TEMP_SUFFIX);
}

/** Beside the type folders there may also be an index page and templates. */
function holdsNoEntries(folder: string): boolean {
  return isLitter(folder) || /^(index\.md|templates)$/i.test(folder);
}

/** Reads `<dir>/<folder>/<file>`. Undefined for a file manager's metadata, and for a file that is gone. */
export function readEntry(
  system: System,
  { dir, scope }: { dir: string; scope: Scope },
  folder: string,
  { name, kind }: Entry,
): MemoryEntry | MemoryProblem | undefined {
  const path = `${dir}/${folder}/${name}`;
  if (holdsNoEntries(folder) || isLitter(name)) return undefined;
  if (!/\.md$/i.test(name)) return { path, reason: "unexpected-entry" };
  if (kind !== "file") return { path, reason: "not-a-regular-file" };
  let source: string | undefined;
  try {
    source = system.readText(path, MAX_ENTRY_BYTES);
  } catch {
    return { path, reason: "unreadable-file" };
  }
  if (source === undefined) return undefined;
  const content = parseEntry(source, folder);
  if (typeof content === "string") return { path, reason: content };
  return { ...content, id: `${folder}/${name.slice(0, -3)}`, scope, path, source };
}

/** Reads a folder of type folders, in the order of their paths. It never throws: it names each problem. */
export function scanFolder(system: System, dir: string, scope: Scope): MemoryScan {
  const scan: MemoryScan = { entries: [], problems: [] };
  const list = (path: string) => {
    try {
      if (system.stat(path)?.isDirectory !== false) return system.list(path);
    } catch {
      // Reported below, like a file in the folder's place.
    }
    scan.problems.push({ path, reason: "unreadable-folder" });
    return [];
  };
  for (const folder of list(dir)) {
    if (holdsNoEntries(folder.name)) continue;
    const path = `${dir}/${folder.name}`;
    if (folder.kind !== "directory") {
      const reason = folder.kind === "file" ? "unexpected-entry" : "not-a-regular-file";
      scan.problems.push({ path, reason });
      continue;
    }
    for (const file of list(path)) {
      const read = readEntry(system, { dir, scope }, folder.name, file);
      if (read && "reason" in read) scan.problems.push(read);
      else if (read) scan.entries.push(read);
    }
  }
  return scan;
}

/** Every entry of a scope, whatever its status. For what an agent may be told, use `recall.ts`. */
export function scanMemory(host: Store, scope: Scope): MemoryScan {
  return scanFolder(host.system, memoryDir(host.roots, scope), scope);
}

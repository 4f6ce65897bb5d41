// The project's instruction files, and the files that they import.
import { dirname, join, resolve } from "pathe";
import { INSTRUCTION_FILES } from "../../clients/files.ts";
import { findFault } from "../../knowledge/documents.ts";
import { errorMessage } from "../../refusal.ts";
import { ancestors, isWithin } from "../../store/paths.ts";
import { proseLines } from "../../text/markdown.ts";
import { cutMiddle } from "../../text/strings.ts";
import { looksBinary } from "../tools/binary.ts";
import type { FileAccess } from "../tools/file_access.ts";

const MAX_HOPS = 5;
const MAX_FILES = 100;

/** The paths of `@path` words outside code and comments. A space in a path is written `\ `. */
export function parseImports(text: string): string[] {
  const prose = proseLines(text).map((line) => line.text.replace(/`[^`]*`/g, "")).join("\n")
    .split("<!--").map((part, at) => at && part.includes("-->") ? part.slice(part.indexOf("-->") + 3) : part);
  return [...prose.join(" ").matchAll(/(?<!\S)@((?:\\ |\S){1,1000})/g)]
    .map(([, word]) => word!.replace(/#.*/, "").replace(/[.,;:!?)]+$/, "").replaceAll("\\ ", " "))
    .filter(Boolean);
}

/** The size to which the longest texts must be cut so that all of them fit. */
function perFileLimit(lengths: number[], room: number): number {
  for (const [at, length] of lengths.sort((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - at));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}

/**
 * From the project's root down to `cwd`. A copy or a link counts once. From now on `fileAccess` takes
 * each of them for a file that steers an agent.
 */
export function readInstructions(
  fileAccess: FileAccess,
  cwd: string,
  window: number,
): { sections: string[]; problems: string[] } {
  const { system } = fileAccess;
  const byText = new Map<string, string>();
  const seen = new Set<string>();
  const problems: string[] = [];

  function load(given: string, dir: string, hops: number): void {
    try {
      const path = fileAccess.forReading(given.startsWith("~/") ? `/${given}` : resolve(dir, given));
      // Most words after an @ name a person or a package.
      if (seen.has(path) || (hops > 0 && !system.stat(path)?.isFile)) return;
      seen.add(path);
      fileAccess.steering.add(path);
      const text = system.readText(path, 4 << 20)?.replace(/\r\n?/g, "\n").trim();
      if (!text || looksBinary(text)) return;
      const fault = findFault(text);
      if (fault) return void problems.push(`${fileAccess.name(path)}, where ${fault.cause}`);
      if (hops > MAX_HOPS || byText.size >= MAX_FILES) {
        problems.push(`${fileAccess.name(path)}: imports stop after ${MAX_HOPS} steps or ${MAX_FILES} files`);
        return;
      }
      if (!byText.has(text)) byText.set(text, fileAccess.name(path));
      for (const imported of parseImports(text)) load(imported, dirname(system.locate(path)), hops + 1);
    } catch (error) {
      if (hops === 0) problems.push(errorMessage(error));
      else if (/\.md$/i.test(given)) problems.push(`@${given}, which cannot be read within the project`);
    }
  }

  for (const dir of [...ancestors(cwd)].filter((it) => isWithin(fileAccess.root, it)).reverse()) {
    const names = system.list(dir).map(({ name }) => name);
    for (const wanted of INSTRUCTION_FILES) {
      load(join(dir, names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted), dir, 0);
    }
  }
  const room = perFileLimit([...byText.keys()].map(({ length }) => length), Math.min(window / 2, 64_000));
  const sections = [...byText].map(([text, name]) => {
    if (text.length > room) problems.push(`the middle of ${name}, which has over ${room} characters`);
    return `Instructions in ${name}:\n${cutMiddle(text, room)}`;
  });
  return { sections, problems };
}

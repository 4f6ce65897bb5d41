import ignore from "ignore";
import { join, relative } from "pathe";
import picomatch from "picomatch/posix.js";
import * as z from "zod";
import type { Machine } from "../../store/host.ts";
import { ancestors, isWithin } from "../../store/paths.ts";
import { pause } from "../../store/timers.ts";
import { Refusal } from "../../refusal.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { clip, count, oneLine } from "../../text/strings.ts";
import { type Tool, tool, type ToolResult } from "../loop/tool.ts";
import { runProcess } from "../process.ts";
import type { FileAccess } from "./file_access.ts";

const MAX_RESULTS = 200;
const FILES_PER_GREP = 800;
const SKIPPED = new Set([".git", "node_modules"]);
/** These hold text that no person has accepted. */
const BOOKKEEPING = /\/\.metaproject\/(data|workspaces|context-operations)$/;

interface IgnoreFile {
  dir: string;
  rules: ignore.Ignore;
}

function readIgnoreFile({ system }: FileAccess, dir: string): IgnoreFile[] {
  const path = join(dir, ".gitignore");
  const text = system.kind(path) === "file" && system.readText(path, MAX_EDITED_FILE_BYTES);
  return text ? [{ dir, rules: ignore({ allowRelativePaths: true }).add(text) }] : [];
}

/** The nearest file that speaks of the path decides, as in git. */
function isIgnored(files: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  const verdicts = files.map(({ dir, rules }) => rules.test(relative(dir, path) + (isFolder ? "/" : "")));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** Regular files only: a link may lead anywhere, and a pipe would hang. */
function* filesBelow(fileAccess: FileAccess, dir: string, above: readonly IgnoreFile[]): Generator<string> {
  try {
    const ignores = [...above, ...readIgnoreFile(fileAccess, dir)];
    for (const { name, kind } of fileAccess.system.list(dir)) {
      const path = join(dir, name);
      if (SKIPPED.has(name) || isIgnored(ignores, path, kind === "directory")) continue;
      if (kind === "file") yield path;
      else if (kind === "directory" && !BOOKKEEPING.test(path) && !fileAccess.isClosed(path)) {
        yield* filesBelow(fileAccess, path, ignores);
      }
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
  }
}

async function* filesToSearch(
  fileAccess: FileAccess,
  start: string,
  glob: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const info = fileAccess.system.stat(start);
  if (!info) {
    throw new Refusal("file-not-found", `${fileAccess.name(start)} does not exist`, "Check the path.");
  }
  if (info.isFile) return yield start;
  const parents = [...ancestors(start)].slice(1).filter((dir) => isWithin(fileAccess.root, dir));
  const above = parents.reverse().flatMap((dir) => readIgnoreFile(fileAccess, dir));
  const fits = picomatch(glob?.includes("/") ? glob : `**/${glob || "*"}`, { dot: true });
  let seen = 0;
  // A folder that was asked for by name is searched even if it is ignored.
  for (const path of filesBelow(fileAccess, start, isIgnored(above, start, true) ? [] : above)) {
    if (fits(relative(start, path)) || fits(fileAccess.name(path))) yield path;
    // Lets a Ctrl-C through.
    if (++seen % 2000 === 0) await pause(0);
    signal.throwIfAborted();
  }
}

const IN_BRACKETS: Readonly<Record<string, string>> = {
  "\\d": "0-9",
  "\\w": "[:alnum:]_",
  "\\s": "[:space:]",
  "\\t": "\t",
};

/** Translates the Perl shorthands that `grep -E` would misread, and lets `$` match before a CRLF. */
function toPosixPattern(pattern: string): string {
  return pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\.|\(\?:|\$/g, (part) => {
    if (part === "(?:") return "(";
    if (part === "\\d") return "[0-9]";
    if (part === "\\t") return "\t";
    if (part === "$") return "\r?$";
    return part[0] === "[" ? part.replace(/\\./g, (escape) => IN_BRACKETS[escape] ?? escape) : part;
  });
}

function formatMatches(lines: readonly string[], noun: string, plural?: string): ToolResult {
  const more = lines.length > MAX_RESULTS;
  const summary = `${more ? "over " : ""}${count(Math.min(lines.length, MAX_RESULTS), noun, plural)}`;
  const shown = lines.slice(0, MAX_RESULTS).map((line) => clip(line, 300));
  if (more) shown.push("[There are more. Narrow the search.]");
  return { text: shown.join("\n") || summary, summary };
}

/** Matching is left to grep, which unlike a regular expression in this process can be stopped. */
export function searchTool(fileAccess: FileAccess, machine: Pick<Machine, "programs" | "env">): Tool {
  async function grep(flags: string[], files: string[], signal: AbortSignal): Promise<string[]> {
    const paths = files.map((file) => file === "-" ? "./-" : file);
    const { code, stdout, stderr, ended } = await runProcess(machine, {
      argv: ["grep", "-EnHIs", `-m${MAX_RESULTS + 1}`, ...flags, "--", ...paths],
      cwd: fileAccess.root,
      env: { PATH: machine.env.PATH, LC_ALL: "C.UTF-8" },
      timeoutMs: 30_000,
      signal,
    });
    // With -s, an unreadable file sets the code but prints nothing.
    const fault = ended ?? (code > 1 && !stdout && oneLine(stderr, 200));
    if (fault) throw new Refusal("search-failed", `The search failed: ${fault}`, "Try a simpler pattern.");
    return stdout.split(/\r?\n/).filter(Boolean);
  }

  return tool({
    name: "search",
    description:
      "Find the lines that match a pattern, or without one list files. Skips what .gitignore names.",
    input: z.object({
      pattern: z.string().optional().describe("An extended regular expression"),
      path: z.string().optional().describe("A folder or file; default: the whole project"),
      glob: z.string().optional().describe("Only these files, such as *.ts or src/**/*.py"),
      ignore_case: z.boolean().optional(),
    }),
    prepare({ pattern, path = ".", glob, ignore_case }) {
      const start = fileAccess.forReading(path);
      return {
        subject: [pattern, glob, start !== fileAccess.root && `in ${fileAccess.name(start)}`].filter(Boolean)
          .join(" "),
        async run(signal) {
          const flags = [...ignore_case ? ["-i"] : [], "-e", toPosixPattern(pattern ?? "")];
          const found: string[] = [];
          const batch: string[] = [];
          for await (const file of filesToSearch(fileAccess, start, glob, signal)) {
            (pattern ? batch : found).push(fileAccess.name(file));
            if (batch.length === FILES_PER_GREP) found.push(...await grep(flags, batch.splice(0), signal));
            if (found.length > MAX_RESULTS) break;
          }
          if (batch.length) found.push(...await grep(flags, batch, signal));
          return pattern ? formatMatches(found, "match", "matches") : formatMatches(found, "file");
        },
      };
    },
  });
}

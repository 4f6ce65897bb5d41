// Reads git's own files. Starting git would need a `run` grant, which undoes the sandbox.
import { basename, dirname, join, resolve } from "pathe";
import { ancestors, realPath } from "./paths.ts";
import { orAbsent } from "./runtime.ts";
import { decode, splitLines } from "../text/strings.ts";

export interface GitLayout {
  /** The top of this checkout. */
  root: string;
  /** The top of the main checkout: `root` itself, unless this is a linked worktree. */
  mainRoot: string;
  /** The folder with this checkout's `index`. */
  gitDir: string;
  /** The folder with `config` and `info/exclude`, which all worktrees share. */
  commonDir: string;
  /** Set in a worktree of a bare repository, which has no main checkout. */
  bare?: boolean;
}

function readText(path: string): string | undefined {
  return orAbsent(() => decode(Deno.readFileSync(path)));
}

/** The checkout around `start`, if any. Needs read access to its ancestors. */
export function findGit(start: string): GitLayout | undefined {
  for (const root of ancestors(start)) {
    const dotGit = join(root, ".git");
    const info = orAbsent(() => Deno.statSync(dotGit));
    if (!info) continue;
    if (info.isDirectory) return { root, mainRoot: root, gitDir: dotGit, commonDir: dotGit };
    const pointer = /^gitdir:\s*(.+)/.exec(readText(dotGit) ?? "")?.[1];
    if (!pointer) continue;
    const gitDir = resolve(root, pointer.trim());
    const common = readText(join(gitDir, "commondir"))?.trim();
    const commonDir = realPath(resolve(gitDir, common ?? "."));
    const mainRoot = common ? mainCheckout(commonDir) : root;
    return { root, gitDir, commonDir, mainRoot: mainRoot ?? root, bare: mainRoot === undefined };
  }
}

/** A bare repository has no main checkout; a submodule names its own in `core.worktree`. */
function mainCheckout(commonDir: string): string | undefined {
  if (basename(commonDir) === ".git") return dirname(commonDir);
  const worktree = readGitConfig(join(commonDir, "config")).get("core.worktree");
  return worktree && realPath(resolve(commonDir, worktree));
}

/** The top of every linked worktree that git lists. */
export function listWorktrees({ commonDir }: GitLayout): string[] {
  const dir = join(commonDir, "worktrees");
  return (orAbsent(() => [...Deno.readDirSync(dir)]) ?? []).flatMap(({ name }) => {
    const dotGit = readText(join(dir, name, "gitdir"))?.trim();
    return dotGit ? dirname(resolve(dir, name, dotGit)) : [];
  });
}

/** The first value of each key, as `section.subsection.key`. Includes are not followed. */
export function parseGitConfig(text: string): Map<string, string> {
  const values = new Map<string, string>();
  let section = "";
  for (let line of splitLines(text)) {
    const header = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/.exec(line);
    if (header) {
      section = header[1]!.toLowerCase() + (header[2] === undefined ? "" : `.${header[2]}`);
      line = line.slice(header[0].length);
    }
    const entry = /^\s*([\w-]+)\s*=\s*((?:"(?:[^"\\]|\\.)*"|[^"#;])*)/.exec(line);
    if (!entry) continue;
    const key = `${section}.${entry[1]!.toLowerCase()}`;
    if (!values.has(key)) values.set(key, entry[2]!.trim().replace(/\\(.)|"/g, "$1"));
  }
  return values;
}

export function readGitConfig(path: string): Map<string, string> {
  return parseGitConfig(readText(path) ?? "");
}

/** The URL of `origin`, else of the first remote. */
export function findRemoteUrl(config: Map<string, string>): string | undefined {
  return config.get("remote.origin.url") ?? [...config].find(([key]) => /^remote\..+\.url$/.test(key))?.[1];
}

// Finds the skills in a catalog, and lists the files of one.
import { basename, join } from "pathe";
import type { System, WalkedEntry } from "../../store/system.ts";
import { compareText } from "../../text/strings.ts";
import { isSkillFile } from "../catalog/files.ts";

export interface FoundSkill {
  /** Relative to the catalog; empty if the catalog is itself one skill. */
  dir: string;
  /** Its SKILL.md as spelled. Undefined for a symbolic link, which is never followed. */
  skillFile?: string;
}

function isLinkToFile(system: System, path: string): boolean {
  try {
    return system.stat(path)?.isFile ?? false;
  } catch {
    return /\.\w+$/.test(path);
  }
}

function* findBelow(system: System, root: string, dir: string): Generator<FoundSkill> {
  const entries = system.list(join(root, dir));
  const own = entries.find(({ name, kind }) => isSkillFile(basename(root), { path: join(dir, name), kind }));
  if (own) return yield { dir, skillFile: own.name };
  for (const { name, kind } of entries) {
    const below = dir ? `${dir}/${name}` : name;
    if (kind === "symlink" && !isLinkToFile(system, join(root, below))) yield { dir: below };
    if (kind === "directory" && !/^(\.git|node_modules|__MACOSX)$/.test(name)) {
      yield* findBelow(system, root, below);
    }
  }
}

/** Skills at any depth. Plain, shallow places come first, so that of several mirrors that one is recorded. */
export function findSkills(system: System, root: string): FoundSkill[] {
  const rank = ({ dir }: FoundSkill) => (/(^|\/)\./.test(dir) ? 1000 : 0) + dir.split("/").length;
  return [...findBelow(system, root, "")].sort((a, b) => rank(a) - rank(b) || compareText(a.dir, b.dir));
}

/** All in a skill's folder that is not a folder. Git's and the Finder's own files change by themselves. */
export function listSkillFiles(system: System, dir: string): WalkedEntry[] {
  return [...system.walk(dir, ({ name }) => name !== ".git")]
    .filter(({ kind, name }) => kind !== "directory" && name !== ".DS_Store");
}

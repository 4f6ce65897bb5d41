import { basename, dirname, join, relative } from "pathe";
import type { System } from "../store/system.ts";
import { type Frontmatter, textField } from "../text/frontmatter.ts";
import { type Listing, type Problem, readDocuments } from "./documents.ts";

export interface Skill extends Frontmatter {
  /** The folder below the root, such as `skills/deploy` or `project-skills/api/testing`. */
  id: string;
  /** From the frontmatter, else the folder's name. */
  name: string;
  description: string;
  dir: string;
  /** Its SKILL.md, as really spelled. */
  path: string;
}

/** The Agent Skills format's limits, in characters. */
export const MAX_DESCRIPTION = 1024;
const MAX_NAME = 64;

/** What would make some clients drop the skill, which they do without a word. */
export function findSkillWarnings({ path, name, description }: Skill): Problem[] {
  const fields = [["name", name, MAX_NAME], ["description", description, MAX_DESCRIPTION]] as const;
  return fields.filter(([, text, most]) => text.length > most).map(([key, text, most]) => ({
    path,
    reason: `skill-${key}-too-long`,
    message:
      `${path} has a ${key} of ${text.length} characters, and some clients drop a skill with over ${most}`,
    hint: `Shorten the ${key}, then run \`keryx update\`. Fix a pinned skill in its source.`,
  }));
}

/** The SKILL.md (in any letter case) of each skill at or below `dir`. One inside a skill is a file of that skill. */
export function* skillFiles(system: System, dir: string): Generator<string> {
  const entries = system.list(dir);
  const own = entries.find(({ name, kind }) => kind !== "directory" && name.toLowerCase() === "skill.md");
  if (own) return yield join(dir, own.name);
  for (const { name, kind } of entries) {
    if (kind === "directory" && !name.startsWith(".")) yield* skillFiles(system, join(dir, name));
  }
}

/** The skills in `skills/` and `project-skills/` of a scope's root. */
export function listSkills(
  system: System,
  root: string,
  folders = ["skills", "project-skills"],
): Listing<Skill> {
  const paths = folders.flatMap((folder) => [...skillFiles(system, join(root, folder))]);
  return readDocuments(system, paths, (path, document) => ({
    ...document,
    id: relative(root, dirname(path)),
    name: textField(document.fields, "name") ?? basename(dirname(path)),
    description: textField(document.fields, "description") ?? "",
    dir: dirname(path),
    path,
  }));
}

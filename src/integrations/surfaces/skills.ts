import { basename, join } from "pathe";
import type { SkillsPlace } from "../../clients/client.ts";
import { setField, textField } from "../../text/frontmatter.ts";
import { firstHeading, slugOf } from "../../text/markdown.ts";
import { listSkills, type Skill } from "../../knowledge/skills.ts";
import { decode, encode } from "../../text/strings.ts";
import type { Handler, Work } from "../work.ts";
import { copiesOf, type Unit } from "./copies.ts";
import { strictFrontmatter } from "./strict_frontmatter.ts";

const LITTER = /^(\.git|\.DS_Store|\._.*|__MACOSX|__pycache__)$/s;

/** Clients skip a skill without a name and a description in valid YAML. */
function loadable(skill: Skill, bytes: Uint8Array, rename: string | undefined): Uint8Array {
  let text = strictFrontmatter(decode(bytes));
  if (rename || !textField(skill.fields, "name")) text = setField(text, "name", rename ?? skill.name);
  if (!skill.description) text = setField(text, "description", firstHeading(skill.body) ?? skill.name);
  return encode(text);
}

function unitOf(work: Work, skill: Skill, personal: boolean, rename?: string): Unit {
  const { system } = work.host;
  const name = rename ?? basename(skill.dir);
  const files: Unit["files"] = [];
  for (const entry of system.walk(skill.dir, ({ name }) => !LITTER.test(name))) {
    if (entry.kind === "directory" || LITTER.test(entry.name)) continue;
    const source = join(skill.dir, entry.path);
    try {
      const bytes = system.readBytes(source);
      const executable = ((system.stat(source)?.mode ?? 0) & 0o100) !== 0;
      if (!bytes) continue;
      if (source === skill.path) {
        files.push({ path: `${name}/SKILL.md`, bytes: loadable(skill, bytes, rename) });
      } else files.push({ path: `${name}/${entry.path}`, bytes, executable });
    } catch {
      work.keep(source, "unreadable");
    }
  }
  return { name, source: skill.dir, personal, files };
}

function unitsIn(work: Work, root: string, personal: boolean): Unit[] {
  const { items, problems } = listSkills(work.host.system, root, personal ? ["skills"] : undefined);
  for (const { path } of problems) work.keep(path, "unreadable");
  const seen = new Set<string>();
  return items.map((skill) => {
    const name = basename(skill.dir).toLowerCase();
    // A client's folder is flat, so after `api/testing`, `web/testing` becomes `web-testing`.
    const rename = seen.has(name) ? slugOf(skill.id.replace(/^[^/]*\//, ""), 64) : undefined;
    seen.add(name);
    return unitOf(work, skill, personal, rename);
  });
}

export const skills: Handler<SkillsPlace> = copiesOf((work) => {
  const { meta, user } = work.host.roots;
  return work.once("skills", () => [...unitsIn(work, meta, false), ...unitsIn(work, user, true)]);
});

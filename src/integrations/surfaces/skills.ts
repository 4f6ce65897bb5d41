import { basename, join } from "pathe";
import type { SkillsPlace } from "../../clients/client.ts";
import { parseDocument, toProblem } from "../../knowledge/documents.ts";
import { LITTER } from "../../knowledge/skill_files.ts";
import { findSkillWarnings, listSkills, type Skill } from "../../knowledge/skills.ts";
import { readRegularFile } from "../../store/entry.ts";
import { setField, textField } from "../../text/frontmatter.ts";
import { MAX_WHOLE_FILE_BYTES } from "../../text/limits.ts";
import { firstHeading, slugify } from "../../text/markdown.ts";
import { decode, encode } from "../../text/strings.ts";
import type { Handler, InstallPlan } from "../plan.ts";
import { copyHandler, type CopySource } from "./copies.ts";
import { strictFrontmatter } from "./strict_frontmatter.ts";

/** Clients skip a skill without a name and a description in valid YAML. */
function makeLoadable(skill: Skill, bytes: Uint8Array, rename: string | undefined): Uint8Array {
  let text = strictFrontmatter(decode(bytes));
  if (rename || !textField(skill.fields, "name")) text = setField(text, "name", rename ?? skill.name);
  if (!skill.description) text = setField(text, "description", firstHeading(skill.body) ?? skill.name);
  return encode(text);
}

function skillCopy(plan: InstallPlan, skill: Skill, personal: boolean, rename?: string): CopySource {
  const { system } = plan.host;
  const name = rename ?? basename(skill.dir);
  const files: CopySource["files"] = [];
  for (const entry of system.walk(skill.dir, ({ name }) => !LITTER.test(name))) {
    if (entry.kind === "directory" || LITTER.test(entry.name)) continue;
    const source = join(skill.dir, entry.path);
    try {
      // The walk has checked the folders for links already.
      const file = entry.kind === "file" ? entry.file : system.check(source);
      const bytes = readRegularFile(file.real, MAX_WHOLE_FILE_BYTES, source);
      const executable = ((file.stat()?.mode ?? 0) & 0o100) !== 0;
      if (!bytes) continue;
      // A page that the skill refers to reaches the agent as SKILL.md does.
      if (/\.md$/i.test(source) && source !== skill.path) parseDocument(decode(bytes), source);
      if (source === skill.path) {
        files.push({ path: `${name}/SKILL.md`, bytes: makeLoadable(skill, bytes, rename) });
      } else files.push({ path: `${name}/${entry.path}`, bytes, executable });
    } catch (error) {
      plan.withhold(toProblem(source, error));
    }
  }
  return { name, source: skill.dir, personal, files };
}

function listCopies(plan: InstallPlan, root: string, personal: boolean): CopySource[] {
  const { items, problems } = listSkills(plan.host.system, root, personal ? ["skills"] : undefined);
  for (const problem of problems) plan.withhold(problem);
  for (const problem of items.flatMap(findSkillWarnings)) plan.warn(problem);
  const seen = new Set<string>();
  return items.map((skill) => {
    const name = basename(skill.dir).toLowerCase();
    // A client's folder is flat, so after `api/testing`, `web/testing` becomes `web-testing`.
    const rename = seen.has(name) ? slugify(skill.id.replace(/^[^/]*\//, ""), 64) : undefined;
    seen.add(name);
    return skillCopy(plan, skill, personal, rename);
  });
}

export const skills: Handler<SkillsPlace> = copyHandler((plan) => {
  const { meta, user } = plan.host.roots;
  return plan.once("skills", () => [...listCopies(plan, meta, false), ...listCopies(plan, user, true)]);
});

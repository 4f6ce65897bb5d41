// Takes a retired lesson back out of the files that `apply`, `review learn` and `graduate apply` put it in.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { planProjectSkill, removeBullet, writeProjectSkill } from "../../knowledge/project_skills.ts";
import { type Refusal, toRefusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { agentsDir, projectSkillsDir, reviewerProfilesDir } from "../../store/layout.ts";
import { openEditable } from "../../text/editable.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { newLessonSkill } from "./skill.ts";

const SKILL_FILE = /^([^/]+)\/([^/]+)\/skill\.md$/i;

function removeFromSkill(host: Host, file: string, bullet: string, note: string): boolean {
  const [, module = "", name = ""] = SKILL_FILE.exec(file)!;
  const ref = { module, name };
  const change = { create: newLessonSkill(ref), drop: bullet, note, at: host.now() };
  const plan = planProjectSkill(host.system, host.roots.meta, ref, change);
  writeProjectSkill(host.system, plan);
  return plan.files.length > 0;
}

function removeFromPage({ system }: Host, path: string, bullet: string): boolean {
  const { text, toBytes } = openEditable(system.readBytes(path, MAX_EDITED_FILE_BYTES));
  const next = removeBullet(text, bullet);
  if (next !== text) system.write(path, toBytes(next));
  return next !== text;
}

/**
 * Returns the files that changed. A copy that a person has reworded is theirs, and stays. A file that cannot be
 * read or written goes to `skip`: the decision is made, and there is no second run for the other files.
 */
export function withdrawCopies(host: Host, lesson: Lesson, skip: (why: Refusal) => void): string[] {
  const { system, roots } = host;
  const bullet = lessonLine(lesson);
  const changed: string[] = [];
  const tryFile = (path: string, remove: () => boolean) => {
    try {
      if (remove()) changed.push(path);
    } catch (error) {
      skip(toRefusal(error));
    }
  };
  const skills = projectSkillsDir(roots);
  for (const { path, kind } of [...system.walk(skills)]) {
    if (kind !== "file" || !SKILL_FILE.test(path)) continue;
    tryFile(
      `${skills}/${path}`,
      () => removeFromSkill(host, path, bullet, `Retired the lesson ${lesson.id}`),
    );
  }
  for (const dir of [reviewerProfilesDir(roots), agentsDir(roots)]) {
    for (const { name, kind } of system.list(dir)) {
      const path = `${dir}/${name}`;
      if (kind === "file" && /\.mdc?$/.test(name)) tryFile(path, () => removeFromPage(host, path, bullet));
    }
  }
  return changed;
}

// Takes a retired lesson back out of the files that `apply`, `review learn` and `graduate apply` put it in.
import { lessonLine, type LessonText } from "../../knowledge/lesson_text.ts";
import { planProjectSkill, removeBullet, writeProjectSkill } from "../../knowledge/project_skills.ts";
import type { Host } from "../../store/host.ts";
import { agentsDir, projectSkillsDir, reviewerProfilesDir } from "../../store/layout.ts";
import { openEditable } from "../../text/editable.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { newLessonSkill } from "./skill.ts";

function removeFromSkills(host: Host, bullet: string, note: string): string[] {
  const { system, roots } = host;
  return [...system.walk(projectSkillsDir(roots))].flatMap(({ path, kind }) => {
    const [, module, name] = /^([^/]+)\/([^/]+)\/skill\.md$/i.exec(path) ?? [];
    if (!module || !name || kind !== "file") return [];
    const ref = { module, name };
    const change = { create: newLessonSkill(ref), drop: bullet, note, at: host.now() };
    const plan = planProjectSkill(system, roots.meta, ref, change);
    writeProjectSkill(system, plan);
    return plan.files.length > 0 ? [plan.path] : [];
  });
}

function removeFromPages({ system }: Host, dir: string, bullet: string): string[] {
  const pages = system.list(dir).filter(({ name, kind }) => kind === "file" && /\.mdc?$/.test(name));
  return pages.flatMap(({ name }) => {
    const path = `${dir}/${name}`;
    const { text, toBytes } = openEditable(system.readBytes(path, MAX_EDITED_FILE_BYTES));
    const next = removeBullet(text, bullet);
    if (next === text) return [];
    system.write(path, toBytes(next));
    return [path];
  });
}

/** Returns the files that changed. A copy that a person has reworded is theirs, and stays. */
export function withdrawCopies(host: Host, lesson: LessonText & { id: string }): string[] {
  const bullet = lessonLine(lesson);
  return [
    ...removeFromSkills(host, bullet, `Retired the lesson ${lesson.id}`),
    ...removeFromPages(host, reviewerProfilesDir(host.roots), bullet),
    ...removeFromPages(host, agentsDir(host.roots), bullet),
  ];
}

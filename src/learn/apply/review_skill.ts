// `review learn` without a reviewer: every accepted convention goes into the skill that the config names.
import { lessonLine } from "../../knowledge/lesson_text.ts";
import {
  parseSkillRef,
  planProjectSkill,
  type SkillPlan,
  writeProjectSkill,
} from "../../knowledge/project_skills.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { requireSoundText, trustedRecords } from "../decisions/checks.ts";
import { withLearnLock } from "../records/store.ts";
import { requireNoAttribution } from "../reviews/attribution.ts";
import { readReviewConfig } from "../reviews/config.ts";
import { newLessonSkill } from "./skill.ts";

function planConventions(host: Host): SkillPlan {
  const { skill } = readReviewConfig(host);
  if (skill === undefined) {
    throw new Refusal(
      "review-learning-config-invalid",
      "review-learning.config.json names no skill for the conventions",
      'Add "skill": "<module>/<name>" to it, or give --reviewer <id>.',
    );
  }
  const ref = parseSkillRef(skill, "review-learning-config-invalid");
  const accepted = trustedRecords(host, "project").filter(({ domain }) => domain === "review-conventions");
  if (accepted.length === 0) {
    const hint = "Accept one in `keryx learn review` first.";
    throw new Refusal("learning-not-accepted", "No review convention has been accepted", hint);
  }
  accepted.forEach(requireSoundText);
  const conventions = accepted.map(lessonLine);
  requireNoAttribution(host, conventions.join("\n"));
  return planProjectSkill(host.system, host.roots.meta, ref, {
    create: newLessonSkill(ref),
    bullets: { "Review Lessons": conventions },
    note: "Added accepted review conventions",
    at: host.now(),
  });
}

export async function learnConventions(host: Host, dryRun: boolean): Promise<SkillPlan> {
  if (dryRun) return planConventions(host);
  refuseAgentShell(host, "review learn");
  return await withLearnLock(host, "project", () => {
    const plan = planConventions(host);
    writeProjectSkill(host.system, plan);
    return plan;
  });
}

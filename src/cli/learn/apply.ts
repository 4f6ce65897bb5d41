import { parseSkillRef } from "../../knowledge/project_skills.ts";
import { applyToSkill } from "../../learn/apply/skill.ts";
import { findLesson } from "../../learn/records/find.ts";
import { SCOPES } from "../../store/roots.ts";
import { wrap } from "../../terminal/output.ts";
import type { Context } from "../command.ts";

interface Input {
  id: string;
  skill: string;
  dryRun: boolean;
  json: boolean;
}

export async function apply({ id, skill, dryRun, json }: Input, context: Context): Promise<void> {
  const { out } = context;
  const ref = parseSkillRef(skill, "learning-path-outside-root");
  const { proposal, plan } = await applyToSkill(context, findLesson(context, id, SCOPES), ref, dryRun);
  const changed = plan.files.length > 0;
  if (json) return out.json({ ok: true, created: plan.created, changed, version: plan.version, proposal });
  if (!changed) return out.line(`${proposal.skill.path} has this lesson already.`);
  const [planned, done] = plan.created ? ["Would create", "Created"] : ["Would update", "Updated"];
  out.line(`${dryRun ? planned : done} ${proposal.skill.path} (${plan.version})`);
  out.line(`  ${proposal.suggestedSections.join(", ")}:\n${wrap(proposal.lessons.join(" "), "    ")}`);
  if (!dryRun) out.note("Run `keryx update` to refresh the copies that agent clients read.");
}

import { SCOPES } from "../../store/roots.ts";
import { parseSkillRef } from "../../knowledge/project_skills.ts";
import { applyToSkill } from "../../learn/apply/skill.ts";
import { findLesson } from "../../learn/records/find.ts";
import type { Context } from "../command.ts";
import { wrap } from "../../terminal/output.ts";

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
  const verb = dryRun
    ? (plan.created ? "Would create" : "Would update")
    : plan.created
    ? "Created"
    : "Updated";
  out.line(`${verb} ${proposal.skill.path} (${plan.version})`);
  out.line(`  ${proposal.suggestedSections.join(", ")}:\n${wrap(proposal.lessons.join(" "), "    ")}`);
  if (!dryRun) out.note("Run `keryx update` to refresh the copies that agent clients read.");
}

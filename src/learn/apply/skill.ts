// Copies an accepted lesson into a project skill.
import * as z from "zod";
import { type Lesson, timestamp } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import {
  planProjectSkill,
  type SkillPlan,
  type SkillRef,
  writeProjectSkill,
} from "../../knowledge/project_skills.ts";
import { Refusal } from "../../refusal.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { lessonPath, skillProposalsDir } from "../../store/layout.ts";
import { writeRecord } from "../../store/records.ts";
import { displayPath } from "../../store/roots.ts";
import { toConfidenceLevel } from "../confidence.ts";
import { requireAccepted } from "../decisions/checks.ts";
import { withLearnLock } from "../records/store.ts";
import { requireNoAttribution } from "../reviews/attribution.ts";

const SECTIONS = {
  test: "Testing Rules",
  health: "Review Checklist",
  failure: "Review Lessons",
  review: "Review Lessons",
  memory: "Implementation Patterns",
} as const;

export const skillProposalSchema = z.looseObject({
  schemaVersion: z.literal(1),
  proposalId: z.string(),
  sourceType: z.enum(["test", "health", "failure", "review", "memory"]),
  sourcePath: z.string(),
  skill: z.looseObject({ module: z.string(), name: z.string(), path: z.string(), target: z.string() }),
  confidence: z.enum(["low", "medium", "high"]),
  lessons: z.array(z.string()),
  suggestedSections: z.array(z.string()),
  proposalPath: z.string(),
  createdAt: timestamp,
  dryRun: z.boolean(),
});

interface SkillUpdate {
  /** Where the proposal is recorded. */
  file: string;
  proposal: z.infer<typeof skillProposalSchema>;
  plan: SkillPlan;
}

function lessonSourceType({ evidence, domain }: Lesson): keyof typeof SECTIONS {
  const { sourceType } = evidence[0]!;
  if (domain === "testing") return "test";
  return sourceType === "observation" || sourceType === "reviewer-comment" ? "memory" : sourceType;
}

/** A skill that gathers lessons. An agent sees only the description until it opens the skill. */
export function newLessonSkill({ module, name }: SkillRef): { description: string } {
  return {
    description: `Reviewed lessons about ${name} in ${module}, from earlier sessions in this project. ` +
      `Use when a task touches ${module} or ${name}.`,
  };
}

function planApply(host: Host, lesson: Lesson, ref: SkillRef, dryRun: boolean): SkillUpdate {
  const { roots } = host;
  const at = host.now();
  const sourceType = lessonSourceType(lesson);
  const lessons = [lessonLine(lesson)];
  const plan = planProjectSkill(host.system, roots.meta, ref, {
    create: newLessonSkill(ref),
    add: { section: SECTIONS[sourceType], bullets: lessons },
    note: `Added the lesson ${lesson.id}`,
    at,
  });
  const proposalId = `learned-${lesson.id}-${at.toISOString().replace(/\D/g, "").slice(0, 14)}`;
  const file = `${skillProposalsDir(roots)}/${proposalId}.json`;
  const inMain = (path: string) => displayPath({ ...roots, project: roots.mainProject }, path);
  const proposal = {
    schemaVersion: 1 as const,
    proposalId,
    sourceType,
    sourcePath: inMain(lessonPath(roots, lesson.scope, lesson.id)),
    skill: { ...ref, path: displayPath(roots, plan.path), target: ref.module },
    confidence: toConfidenceLevel(lesson.confidence),
    lessons,
    suggestedSections: [SECTIONS[sourceType]],
    proposalPath: inMain(file),
    createdAt: at.toISOString(),
    dryRun,
  };
  return { proposal, plan, file };
}

/** Creates the skill if it is missing. Writes nothing on a dry run, or if the skill has the lesson already. */
export async function applyToSkill(
  host: Host,
  lesson: Lesson,
  ref: SkillRef,
  dryRun: boolean,
): Promise<SkillUpdate> {
  if (!dryRun) refuseAgentShell(host, "learn apply");
  requireAccepted(host, lesson);
  if (lesson.domain === "review-conventions") {
    const reviewer = lesson.reviewerProfile?.reviewerId;
    throw new Refusal(
      "use-review-learn-reviewer",
      `${lesson.id} is a review convention, which \`review learn\` applies`,
      `Run \`keryx review learn${reviewer ? ` --reviewer ${reviewer}` : ""}\`.`,
    );
  }
  requireNoAttribution(host, lessonLine(lesson));
  if (dryRun) return planApply(host, lesson, ref, true);
  return await withLearnLock(host, "project", () => {
    const applied = planApply(host, lesson, ref, false);
    if (applied.plan.files.length === 0) return applied;
    writeProjectSkill(host.system, applied.plan);
    writeRecord(host.system, applied.file, applied.proposal);
    return applied;
  });
}

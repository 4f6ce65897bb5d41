import * as z from "zod";
import type { Lesson } from "../../knowledge/lesson.ts";
import { type Domain, DOMAINS, LESSON_ID } from "../../knowledge/lesson_text.ts";
import { scanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { learningDir } from "../../store/layout.ts";
import { writeRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import { trustedRecords } from "../decisions/checks.ts";
import { shortId } from "../records/find.ts";
import { saveLesson, withLearnLock } from "../records/store.ts";
import { namesLogin } from "../reviews/attribution.ts";
import { readReviewConfig } from "../reviews/config.ts";
import { chooseTarget, clusterLessons, clusterName, describeTopic, type Target, TARGETS } from "./cluster.ts";

export const graduationSchema = z.looseObject({
  schemaVersion: z.literal(1),
  proposalId: z.string(),
  target: z.enum(TARGETS),
  members: z.array(z.string().regex(LESSON_ID)).min(1),
  domain: z.enum(DOMAINS),
  suggestedName: z.string().regex(/^[a-z][a-z0-9-]{1,63}$/),
  summary: z.string(),
  nextSteps: z.array(z.string()),
});

export type Graduation = z.infer<typeof graduationSchema>;

export function graduationDir(roots: Roots): string {
  return `${learningDir(roots, "project")}/graduation`;
}

export function nextSteps(
  proposal: Pick<Graduation, "proposalId" | "target" | "members" | "suggestedName">,
): string[] {
  const { proposalId, target, members, suggestedName: name } = proposal;
  if (target === "agent") return [`keryx learn graduate apply ${proposalId}`];
  if (target === "rule") return [`Write it as a rule of your own, in .metaproject/rules/${name}.md`];
  const record = `.metaproject/project-skills/learned/${name}`;
  return [
    `keryx skills scout ${name} --record ${record} --origin learned --source-ref ${members[0]}`,
    ...members.map((id) => `keryx learn apply ${shortId(id)} --skill learned/${name}`),
  ];
}

function buildProposal(lessons: readonly Lesson[], target: Target): Graduation {
  const members = lessons.map(({ id }) => id);
  const { domain } = lessons[0]!;
  const suggestedName = clusterName(lessons);
  const proposalId = `grad-${target}-${sha256(members.join(",")).slice(0, 12)}`;
  const core = { proposalId, target, members, suggestedName };
  const summary = count(members.length, `accepted ${domain} lesson`) + describeTopic(lessons);
  return { schemaVersion: 1, ...core, domain, summary, nextSteps: nextSteps(core) };
}

/** Writes a proposal for each cluster that has a target. No skill, rule or agent changes. */
export function graduate(host: Host, domain?: Domain): Promise<Graduation[]> {
  const { authors } = readReviewConfig(host);
  const isClean = ({ trigger, action }: Lesson) =>
    [trigger, action].every((text) => scanText(text).length === 0 && !namesLogin(text, authors));
  return withLearnLock(host, "project", () => {
    const lessons = trustedRecords(host, "project").filter((it) =>
      it.domain === (domain ?? it.domain) && isClean(it)
    );
    return clusterLessons(lessons).flatMap((members) => {
      const target = chooseTarget(members);
      if (!target) return [];
      const proposal = buildProposal(members, target);
      const name = `${proposal.proposalId}.json`;
      const proposalPath = `.metaproject/data/learning/graduation/${name}`;
      writeRecord(host.system, `${graduationDir(host.roots)}/${name}`, proposal);
      for (const lesson of members.filter(({ graduation }) => graduation?.proposalPath !== proposalPath)) {
        saveLesson(host, { ...lesson, graduation: { target, proposalPath } });
      }
      return [proposal];
    });
  });
}

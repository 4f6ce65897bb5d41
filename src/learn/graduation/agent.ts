// `learn graduate apply`: writes a read-only agent that checks changes against a cluster of lessons.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import { agentsDir } from "../../store/layout.ts";
import { readRecord } from "../../store/records.ts";
import { displayPath } from "../../store/roots.ts";
import { renderFrontmatter } from "../../text/frontmatter.ts";
import { requireAccepted } from "../decisions/checks.ts";
import { logDecision } from "../records/decisions.ts";
import { findLesson } from "../records/find.ts";
import { listRecordIds } from "../records/folder.ts";
import { withLearnLock } from "../records/store.ts";
import { requireNoAttribution } from "../reviews/attribution.ts";
import { clusterName, describeTopic } from "./cluster.ts";
import { type Graduation, graduationDir, graduationSchema, nextSteps } from "./proposal.ts";

function findProposal(host: Host, given: string): Graduation {
  const dir = graduationDir(host.roots);
  const id = matchId(given, listRecordIds(host, dir));
  const proposal = id && readRecord(host.system, `${dir}/${id}.json`, { schema: graduationSchema });
  if (proposal) return proposal;
  throw new Refusal(
    "learning-record-not-found",
    `No proposal has the id ${given}`,
    "See them with `keryx learn graduate`.",
  );
}

/** Made of accepted text and fixed words only: the proposal's file could have been edited. */
function renderAgent(name: string, members: readonly Lesson[], at: Date): string {
  const { id, domain } = members[0]!;
  const topic = describeTopic(members);
  const frontmatter = renderFrontmatter({
    name,
    description:
      `Checks a change against this project's ${domain} lessons${topic}. Use before finishing such work.`,
    role: "Read the change, and report each place where it goes against one of the lessons below.",
    tools: ["read_file", "list_dir", "search_code"],
    model_tier: "light",
    policy_profile: "read-only",
    output_contract: "subagent-result",
    origin: { kind: "learned", sourceRef: id, generatedAt: at.toISOString() },
  });
  return `${frontmatter}
Read the change that you are given. For each lesson that applies to it and is not followed, name the file,
the line and what to do. Change nothing yourself.

## Lessons

${members.map((lesson) => `- ${lessonLine(lesson)}\n`).join("")}`;
}

/** Returns the new agent's file. It never replaces one. */
export function applyGraduation(host: Host, proposalId: string): Promise<string> {
  requireConsent(host, "learn graduate apply");
  const proposal = findProposal(host, proposalId);
  if (proposal.target !== "agent") {
    throw new Refusal(
      "graduate-apply-agent-only",
      `${proposal.proposalId} proposes a ${proposal.target}, and this command writes only agents`,
      ["Instead:", ...nextSteps(proposal)].join("\n    "),
    );
  }
  return withLearnLock(host, "project", () => {
    const members = proposal.members.map((id) => findLesson(host, id, ["project"]));
    for (const lesson of members) requireAccepted(host, lesson);
    requireNoAttribution(host, members.map(lessonLine).join("\n"));
    const name = clusterName(members);
    const path = `${agentsDir(host.roots)}/${name}.md`;
    const text = renderAgent(name, members, host.now());
    if (!host.system.create(path, text)) {
      throw new Refusal(
        "agent-candidate-exists",
        `${displayPath(host.roots, path)} exists already`,
        "Rename or delete it, then try again. keryx has not changed it.",
        path,
      );
    }
    logDecision(host, "graduate-apply", { id: proposal.proposalId, scope: "project" }, sha256(text));
    return path;
  });
}

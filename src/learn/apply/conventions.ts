// `review learn`: copies accepted review conventions into a reviewer's profile or a skill. What people wrote there stays.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonLine } from "../../knowledge/lesson_text.ts";
import {
  addBullet,
  addBullets,
  parseSkillRef,
  planProjectSkill,
  type SkillPlan,
  writeProjectSkill,
} from "../../knowledge/project_skills.ts";
import { Refusal } from "../../refusal.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import { utcDay } from "../../store/days.ts";
import type { Host } from "../../store/host.ts";
import { reviewerProfilesDir } from "../../store/layout.ts";
import { openEditable } from "../../text/editable.ts";
import { renderFrontmatter } from "../../text/frontmatter.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { count } from "../../text/strings.ts";
import { requireSoundText, trustedRecords } from "../decisions/checks.ts";
import { withLearnLock } from "../records/store.ts";
import { requireNoAttribution } from "../reviews/attribution.ts";
import { readReviewConfig, REVIEWER_ID } from "../reviews/config.ts";
import { newLessonSkill } from "./skill.ts";

const VERSION = /(<!-- *reviewer-profile-version: *)(\d+)\.(\d+)\.\d+/;
const ACCEPT_FIRST = "Accept one in `keryx learn review` first.";

interface Update {
  path: string;
  version: string | undefined;
  /** The conventions that were new. */
  added: string[];
}

function acceptedConventions(host: Host): Lesson[] {
  return trustedRecords(host, "project").filter(({ domain }) => domain === "review-conventions");
}

function planSkill(host: Host): SkillPlan {
  const { skill } = readReviewConfig(host);
  if (skill === undefined) {
    throw new Refusal(
      "review-learning-config-invalid",
      "review-learning.config.json names no skill for the conventions",
      'Add "skill": "<module>/<name>" to it, or give --reviewer <id>.',
    );
  }
  const ref = parseSkillRef(skill, "review-learning-config-invalid");
  const accepted = acceptedConventions(host);
  if (accepted.length === 0) {
    throw new Refusal("learning-not-accepted", "No review convention has been accepted", ACCEPT_FIRST);
  }
  accepted.forEach(requireSoundText);
  const bullets = accepted.map(lessonLine);
  requireNoAttribution(host, bullets.join("\n"));
  return planProjectSkill(host.system, host.roots.meta, ref, {
    create: newLessonSkill(ref),
    add: { section: "Review Lessons", bullets },
    note: "Added accepted review conventions",
    at: host.now(),
  });
}

/** Every accepted convention goes into the skill that the config names. */
export async function updateConventionsSkill(host: Host, dryRun: boolean): Promise<Update> {
  if (dryRun) return planSkill(host);
  refuseAgentShell(host, "review learn");
  return await withLearnLock(host, "project", () => {
    const plan = planSkill(host);
    writeProjectSkill(host.system, plan);
    return plan;
  });
}

function emptyProfile(reviewerId: string): string {
  const description =
    `What ${reviewerId} asks of changes to this project. Read before opening a pull request.`;
  return `${renderFrontmatter({ description, alwaysApply: false })}
<!-- reviewer-profile-version: 0.0.0 -->

# Profile ${reviewerId}

## Conventions

## Changelog
`;
}

function readVersion(profile: string): string | undefined {
  return VERSION.exec(profile)?.[0].replace(/.*: */, "");
}

/** Raises the profile's version, and notes that in its changelog. */
function withNewVersion(profile: string, added: number, at: Date): string {
  const text = profile.replace(VERSION, (_, head, major, minor) => `${head}${major}.${Number(minor) + 1}.0`);
  const heading = `${readVersion(text) ?? "unversioned"} (${utcDay(at)})`;
  return addBullet(text, "Changelog", `${heading}: ${count(added, "convention")} added`);
}

function readConventions(host: Host, reviewerId: string): string[] {
  const accepted = acceptedConventions(host);
  const own = accepted.filter(({ reviewerProfile }) => reviewerProfile?.reviewerId === reviewerId);
  own.forEach(requireSoundText);
  if (own.length > 0) return own.map(lessonLine);
  const others = [...new Set(accepted.flatMap(({ reviewerProfile }) => reviewerProfile?.reviewerId ?? []))];
  throw new Refusal(
    "reviewer-profile-no-accepted-records",
    `No accepted lesson comes from ${reviewerId}`,
    others.length > 0 ? `These reviewers have some: ${others.join(", ")}.` : ACCEPT_FIRST,
  );
}

/** One reviewer's accepted conventions go into `rules/reviewers/<id>.mdc`. */
export function updateReviewerProfile(host: Host, reviewerId: string, dryRun: boolean): Update {
  if (!dryRun) refuseAgentShell(host, "review learn");
  if (!REVIEWER_ID.test(reviewerId)) {
    throw new Refusal(
      "reviewer-profile-invalid-id",
      "A reviewer's id is rv- and 16 hexadecimal digits, never a login",
      "`keryx learn review <lesson>` shows the id of a lesson's reviewer.",
    );
  }
  const path = `${reviewerProfilesDir(host.roots)}/${reviewerId}.mdc`;
  const file = openEditable(host.system.readBytes(path, MAX_EDITED_FILE_BYTES));
  const before = file.text || emptyProfile(reviewerId);
  const { text, added } = addBullets(before, "Conventions", readConventions(host, reviewerId));
  const profile = added.length > 0 ? withNewVersion(text, added.length, host.now()) : text;
  requireNoAttribution(host, profile, "reviewer-profile-attribution-refused");
  if (!dryRun && added.length > 0) host.system.write(path, file.toBytes(profile));
  return { path, version: readVersion(profile), added };
}

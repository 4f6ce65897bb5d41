// Adds a reviewer's accepted conventions to `rules/reviewers/<id>.mdc`, and keeps what people wrote there.
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { addBullet } from "../../knowledge/project_skills.ts";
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
import { requireNoAttribution } from "../reviews/attribution.ts";
import { REVIEWER_ID } from "../reviews/config.ts";

const VERSION = /(<!-- *reviewer-profile-version: *)(\d+)\.(\d+)\.\d+/;

export interface Profile {
  version: string | undefined;
  /** The conventions that were new. */
  added: string[];
  text: string;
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

function withConventions(before: string, conventions: readonly string[], at: Date): Profile {
  let text = before;
  const added = conventions.filter((convention) => {
    const next = addBullet(text, "Conventions", convention);
    text = next ?? text;
    return next !== undefined;
  });
  if (added.length > 0) {
    text = text.replace(VERSION, (_, head, major, minor) => `${head}${major}.${Number(minor) + 1}.0`);
  }
  const version = VERSION.exec(text)?.[0].replace(/.*: */, "");
  const entry = `${version ?? "unversioned"} (${utcDay(at)}): ${count(added.length, "convention")} added`;
  return { version, added, text: added.length > 0 ? addBullet(text, "Changelog", entry) ?? text : text };
}

function readConventions(host: Host, reviewerId: string): string[] {
  const accepted = trustedRecords(host, "project").filter(({ domain }) => domain === "review-conventions");
  const own = accepted.filter(({ reviewerProfile }) => reviewerProfile?.reviewerId === reviewerId);
  own.forEach(requireSoundText);
  if (own.length > 0) return own.map(lessonLine);
  const others = [...new Set(accepted.flatMap(({ reviewerProfile }) => reviewerProfile?.reviewerId ?? []))];
  throw new Refusal(
    "reviewer-profile-no-accepted-records",
    `No accepted lesson comes from ${reviewerId}`,
    others.length > 0
      ? `These reviewers have some: ${others.join(", ")}.`
      : "Accept one in `keryx learn review` first.",
  );
}

export function learnReviewer(host: Host, reviewerId: string, dryRun: boolean): Profile & { path: string } {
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
  const profile = withConventions(
    file.text || emptyProfile(reviewerId),
    readConventions(host, reviewerId),
    host.now(),
  );
  requireNoAttribution(host, profile.text, "reviewer-profile-attribution-refused");
  if (!dryRun && profile.added.length > 0) host.system.write(path, file.toBytes(profile.text));
  return { ...profile, path };
}

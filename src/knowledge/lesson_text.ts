// What names a lesson and what a person reads of it. No zod: the SessionStart hook loads this.
import { sha256 } from "../store/digest.ts";
import { collapse, sortedJson } from "../text/strings.ts";
import type { Guard } from "./condition.ts";

export const DOMAINS = [
  "code-style",
  "architecture",
  "testing",
  "security",
  "review-conventions",
  "workflow",
  "documentation",
  "performance",
  "tooling",
  "other",
] as const;
export const STATUSES = ["candidate", "accepted", "rejected", "retired", "superseded", "expired"] as const;

export type Domain = typeof DOMAINS[number];
export type Status = typeof STATUSES[number];

/** The bounds of a trigger and of an action, in UTF-16 units. */
export const MIN_TEXT = 8;
export const MAX_TEXT = 400;

/** An id is also a file name, so it holds no separator. */
export const LESSON_ID = /^[a-z0-9][a-z0-9._-]{0,127}$/;

export interface LessonText extends Guard {
  /** The situation: "When running the tests under integration_test/". */
  trigger: string;
  /** What to do in it: "Add `-tags=integration` to `go test`." */
  action: string;
}

const MAX_SLUG = 60;

function triggerSlug(trigger: string): string {
  const slug = trigger.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  if (slug.length <= MAX_SLUG) return slug || "lesson";
  const lastGap = slug.lastIndexOf("-", MAX_SLUG);
  return slug.slice(0, lastGap > 0 ? lastGap : MAX_SLUG);
}

/** Depends on the domain and the trigger alone, so that one lesson has one id in every project. */
export function lessonId(domain: Domain, trigger: string): string {
  const text = collapse(trigger).toLowerCase();
  return `${domain}.${triggerSlug(text)}-${sha256(`${domain}\n${text}`).slice(0, 8)}`;
}

/** What a decision records of all that the person saw. Without a condition it is the digest of release 1.0.0. */
export function textDigest({ trigger, action, condition, mode = "remind" }: LessonText): string {
  return sha256(
    condition ? sortedJson([trigger, action, condition, mode]) : JSON.stringify([trigger, action]),
  );
}

/** The lesson on one line, as agents get it. */
export function lessonLine({ trigger, action }: LessonText): string {
  const situation = collapse(trigger);
  return `${situation}${/[.:,;!?。：]$/.test(situation) ? "" : ":"} ${collapse(action)}`;
}

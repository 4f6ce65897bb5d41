import { guardFields } from "../../knowledge/condition.ts";
import { candidateTtl, type Lesson } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { withLevel } from "../confidence.ts";

export type CandidateContent =
  & LessonText
  & Pick<Lesson, "id" | "domain" | "confidence" | "evidence" | "provenance" | "signal" | "reviewerProfile">
  & Pick<Lesson, "needsWording" | "suggestedAction">;

/** A project candidate as of now. It takes named fields only, so no source can bring a status along. */
export function newCandidate(content: CandidateContent, project: Lesson["project"], now: Date): Lesson {
  const { id, trigger, action, domain, confidence, evidence, provenance, signal, reviewerProfile = null } =
    content;
  return {
    schemaVersion: 1,
    id,
    trigger,
    action,
    ...guardFields(content),
    domain,
    scope: "project",
    project,
    status: "candidate",
    supersededBy: null,
    ...withLevel(confidence),
    evidence,
    reviewerProfile,
    graduation: null,
    provenance,
    signal,
    needsWording: content.needsWording,
    suggestedAction: content.suggestedAction,
    ttl: candidateTtl(now),
    redaction: { scanned: true, findings: [] },
    createdAt: now.toISOString(),
    updatedAt: now.toISOString(),
  };
}

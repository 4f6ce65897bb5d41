import { guardFields } from "../../knowledge/condition.ts";
import { candidateTtl, type Evidence, type Lesson } from "../../knowledge/lesson.ts";
import type { Domain, LessonText } from "../../knowledge/lesson_text.ts";
import { withLevel } from "../confidence.ts";

interface Content extends LessonText {
  id: string;
  domain: Domain;
  confidence: number;
  evidence: Evidence[];
  provenance: Lesson["provenance"];
  signal: Lesson["signal"];
  reviewerProfile?: Lesson["reviewerProfile"];
  needsWording?: boolean;
  suggestedAction?: string;
}

/** A project candidate as of now. It takes named fields only, so no source can bring a status along. */
export function newCandidate(content: Content, project: Lesson["project"], now: Date): Lesson {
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

// The record of a stated lesson. Pure.
import { guardFields } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonId, type LessonText } from "../../knowledge/lesson_text.ts";
import type { TaughtSource } from "../../knowledge/taught.ts";
import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { sortedJson } from "../../text/strings.ts";
import { freshEvidence } from "../candidates/evidence.ts";
import { SEED } from "../confidence.ts";
import { type CandidateContent, newCandidate } from "../records/candidate.ts";

const DOMAIN = "workflow";

export interface Statement extends LessonText {
  source: TaughtSource;
  scope: Scope;
  /** Where it was stated, such as `lessons.propose`. */
  sourceRef: string;
  /** One line for the person who decides. It is left out if the scanner objects to it. */
  note?: string;
  /** From 0 to 1, for its place in the inbox. */
  usefulness?: number;
}

/** From the action too, since many stated lessons share a situation. `attempt` gives further ids for one text. */
export function statementId({ trigger, action, condition, mode }: LessonText, attempt = 0): string {
  const guard = condition ? ` ${sortedJson([condition, mode])}` : "";
  return lessonId(DOMAIN, `${action} ${trigger}${guard}${attempt ? ` ${attempt}` : ""}`);
}

export function statementCandidate(host: Host, id: string, statement: Statement): Lesson {
  const { trigger, action, source, scope, sourceRef, note, usefulness } = statement;
  const now = host.now();
  const extractorKind = source === "remember" ? "deterministic" : "model-backed";
  const content: CandidateContent = {
    id,
    trigger,
    action,
    ...guardFields(statement),
    domain: DOMAIN,
    confidence: SEED[extractorKind],
    evidence: freshEvidence([], [{ sourceType: "memory", sourceRef, observedAt: now.toISOString(), note }]),
    provenance: { extractor: source, extractorKind },
    signal: usefulness === undefined ? undefined : { usefulness },
  };
  return { ...newCandidate(content, { ...host.project }, now), scope };
}

// How drafts and evidence become records. Pure.
import { guardFields } from "../../knowledge/condition.ts";
import { candidateTtl, type Evidence, type Lesson } from "../../knowledge/lesson.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { SEED, updateConfidence, withLevel } from "../confidence.ts";
import { newCandidate } from "../records/candidate.ts";
import type { Draft } from "./draft.ts";

function signalRecord({ key, usefulness, pattern }: Draft): Lesson["signal"] {
  return { key, usefulness, pattern };
}

/**
 * The first `minSessions` items in favour give the seed confidence and each other one moves that, so one extract
 * after many sessions ends where one after each would.
 */
function weighEvidence(
  evidence: Evidence[],
  minSessions: number,
  kind: keyof typeof SEED = "deterministic",
): number {
  const inFavour = evidence.filter(({ kind }) => kind === "reinforcement");
  // A model chooses how much it cites, which must not lift its lesson over the seed.
  const founding = kind === "model-backed" ? inFavour : inFavour.slice(0, minSessions);
  return evidence.filter((item) => !founding.includes(item)).reduce<number>(updateConfidence, SEED[kind]);
}

/** A new candidate, if the evidence is enough for one. */
export function createCandidate(
  id: string,
  draft: Draft,
  evidence: Evidence[],
  project: Lesson["project"],
  now: Date,
): Lesson | undefined {
  const { signal, minSessions = 1, extractorKind = "deterministic" } = draft;
  const inFavour = evidence.filter(({ kind }) => kind === "reinforcement");
  if (inFavour.length < minSessions || draft.isNoise) return undefined;
  const confidence = weighEvidence(evidence, minSessions, extractorKind);
  const provenance = { extractor: signal, extractorKind };
  const fields = { ...draft, id, confidence, evidence, provenance, signal: signalRecord(draft) };
  return newCandidate(fields, project, now);
}

/** Only a candidate's own signal may improve its wording: text that a person chose or accepted stays. */
export function withDraftWording(lesson: Lesson, draft: Draft): Lesson {
  const { extractor, importedFrom, sharedIn } = lesson.provenance;
  const sameSource = draft.id === lesson.id ||
    (extractor === draft.signal && draft.key === lesson.signal?.key);
  const isChosen = lesson.status !== "candidate" || importedFrom || sharedIn || lesson.restoredAt;
  if (isChosen || !sameSource) return lesson;
  const wellFounded =
    draft.evidence.filter(({ kind }) => kind !== "contradiction").length >= (draft.minSessions ?? 1);
  // A fix stays known after the sessions that found it have expired.
  const wouldForget = draft.needsWording && !lesson.needsWording;
  if (draft.isNoise) return { ...lesson, signal: { ...lesson.signal, usefulness: 0 } };
  if (draft.key === undefined || wouldForget || !wellFounded) return lesson;
  return {
    ...lesson,
    trigger: draft.trigger,
    action: draft.action,
    ...guardFields(draft),
    provenance: { ...lesson.provenance, extractor: draft.signal },
    signal: signalRecord(draft),
    needsWording: draft.needsWording,
    suggestedAction: draft.needsWording && (draft.suggestedAction ?? lesson.suggestedAction),
  };
}

/** The record with the result of `revisedEvidence`. If an item went, the confidence is worked out anew. */
export function withRevisedEvidence(lesson: Lesson, evidence: Evidence[], draft?: Draft): Lesson {
  if (evidence.length === lesson.evidence.length) return { ...lesson, evidence };
  // A record does not say how many sessions founded it. For most signals it is two.
  const minSessions = draft ? draft.minSessions ?? 1 : 2;
  const confidence = weighEvidence(evidence, minSessions, lesson.provenance.extractorKind);
  return { ...lesson, evidence, ...withLevel(confidence) };
}

/** The record with fresh evidence added. Evidence for an expired lesson makes it a candidate again. */
export function withEvidence(lesson: Lesson, fresh: Evidence[], now: Date): Lesson {
  const revived = lesson.status === "expired" ? { status: "candidate" as const, ttl: candidateTtl(now) } : {};
  return {
    ...lesson,
    ...revived,
    ...withLevel(fresh.reduce(updateConfidence, lesson.confidence)),
    evidence: [...lesson.evidence, ...fresh],
    updatedAt: now.toISOString(),
  };
}

/** Whether the evidence may be added. A rejected lesson or an erased sentence is never revived. */
export function acceptsEvidence(lesson: Lesson, fresh: readonly Evidence[]): boolean {
  const { status } = lesson;
  if (status === "expired") {
    return !isFromPrompts(lesson) && fresh.some(({ kind }) => kind === "reinforcement");
  }
  return status === "candidate" || status === "accepted";
}

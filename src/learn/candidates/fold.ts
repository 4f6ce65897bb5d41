// How drafts and evidence become records. Pure.
import { candidateTtl, type Evidence, type Lesson } from "../../knowledge/lesson.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { SEED, updated, withLevel } from "../confidence.ts";
import { newCandidate } from "../records/candidate.ts";
import type { Draft } from "./draft.ts";

function signalOf({ key, usefulness, pattern }: Draft): Lesson["signal"] {
  return { key, usefulness, pattern };
}

/**
 * A new candidate, if the evidence is enough for one. The items that it takes to make a lesson give the
 * seed and each other moves it, so one extract after many sessions ends where one after each would.
 */
export function founded(
  id: string,
  draft: Draft,
  evidence: Evidence[],
  project: Lesson["project"],
  now: Date,
): Lesson | undefined {
  const { signal, minSessions = 1, extractorKind = "deterministic" } = draft;
  const inFavour = evidence.filter(({ kind }) => kind === "reinforcement");
  // A model chooses how much it cites, which must not lift its lesson over the seed.
  const founding = extractorKind === "model-backed" ? inFavour : inFavour.slice(0, minSessions);
  if (founding.length < minSessions) return undefined;
  const later = evidence.filter((item) => !founding.includes(item));
  const confidence = later.reduce<number>(updated, SEED[extractorKind]);
  const provenance = { extractor: signal, extractorKind };
  return newCandidate(
    { ...draft, id, confidence, evidence, provenance, signal: signalOf(draft) },
    project,
    now,
  );
}

/** Only a candidate's own signal may improve its wording: text that a person chose or accepted stays. */
function reworded(lesson: Lesson, draft: Draft): Lesson {
  const { extractor, importedFrom, sharedIn } = lesson.provenance;
  const sameSource = extractor === draft.signal && draft.key === lesson.signal?.key;
  const wellFounded = draft.evidence.filter(({ kind }) => kind !== "contradiction").length >=
    (draft.minSessions ?? 1);
  if (lesson.status !== "candidate" || importedFrom || sharedIn) return lesson;
  if (!sameSource || !wellFounded || draft.key === undefined) return lesson;
  return { ...lesson, trigger: draft.trigger, action: draft.action, signal: signalOf(draft) };
}

/** The record with fresh evidence added. Evidence for an expired lesson makes it a candidate again. */
export function withEvidence(lesson: Lesson, fresh: Evidence[], draft: Draft | undefined, now: Date): Lesson {
  const revived = lesson.status === "expired" ? { status: "candidate" as const, ttl: candidateTtl(now) } : {};
  const next: Lesson = {
    ...lesson,
    ...revived,
    ...withLevel(fresh.reduce(updated, lesson.confidence)),
    evidence: [...lesson.evidence, ...fresh],
    updatedAt: now.toISOString(),
  };
  return draft ? reworded(next, draft) : next;
}

/** Whether a record takes this evidence. What a person turned down never comes back, nor does an erased sentence. */
export function takes(lesson: Lesson, fresh: readonly Evidence[]): boolean {
  const { status } = lesson;
  if (status === "expired") {
    return !isFromPrompts(lesson) && fresh.some(({ kind }) => kind === "reinforcement");
  }
  return status === "candidate" || status === "accepted";
}

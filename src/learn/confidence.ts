// The confidence model. Its constants are fixed, and no setting changes them.
import type { Evidence, Lesson } from "../knowledge/lesson.ts";
import { DAY_MS } from "../store/days.ts";

export const SEED = { deterministic: 0.4, "model-backed": 0.3 } as const;
export const MAX_WEIGHT = 1.5;
const REINFORCEMENT_RATE = 0.35;
const CONTRADICTION_RATE = 0.5;
const DECAY_RATE = 0.02;

type Confidence = Required<Pick<Lesson, "confidence" | "confidenceLevel">>;

/** Rounds away binary noise, so that 0.61 is stored as 0.61 and no threshold is missed by 1e-16. */
function clampAndRound(confidence: number): number {
  return Math.round(Math.min(1, Math.max(0, confidence)) * 1e12) / 1e12;
}

export function updateConfidence(
  confidence: number,
  { kind, weight = 1 }: Pick<Evidence, "kind" | "weight">,
): number {
  const step = kind === "reinforcement"
    ? (1 - confidence) * REINFORCEMENT_RATE
    : -confidence * CONTRADICTION_RATE;
  return clampAndRound(confidence + step * Math.min(weight, MAX_WEIGHT));
}

export function toConfidenceLevel(confidence: number): "low" | "medium" | "high" {
  return confidence < 0.5 ? "low" : confidence < 0.8 ? "medium" : "high";
}

/** The two fields together, since the level is always derived. */
export function withLevel(confidence: number): Confidence {
  return { confidence, confidenceLevel: toConfidenceLevel(confidence) };
}

/** The same object if no whole day has passed. `updatedAt` moves by whole days, so no day decays twice. */
export function applyDecay(lesson: Lesson, now: Date): Lesson {
  const since = Date.parse(lesson.updatedAt);
  const days = Math.floor((now.getTime() - since) / DAY_MS);
  if (days < 1) return lesson;
  return {
    ...lesson,
    ...withLevel(clampAndRound(lesson.confidence * (1 - DECAY_RATE) ** days)),
    updatedAt: new Date(since + days * DAY_MS).toISOString(),
  };
}

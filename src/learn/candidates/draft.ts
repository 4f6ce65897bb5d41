import type { Evidence } from "../../knowledge/lesson.ts";
import type { Domain, LessonText } from "../../knowledge/lesson_text.ts";

export interface DraftEvidence {
  /** Default `reinforcement`. */
  kind?: Evidence["kind"];
  sourceType: Evidence["sourceType"];
  /** Stable across runs, such as `<file>#L<n>`: an item that a record already has is not added again. */
  sourceRef: string;
  observedAt: string;
  /** From 0 to 1.5. Default 1. */
  weight?: number;
  /** A session counts once for a lesson and once against it, however often it shows the same. */
  sessionId?: string;
  /** One short line on what happened, for the person who decides. */
  note?: string;
  /** How many calls of the session failed. */
  calls?: number;
}

/** What a signal has seen of one lesson in the whole window. Drafts of one lesson are merged. */
export interface Draft extends LessonText {
  /** For a signal that tells its lessons apart itself. Such a draft is merged with no other wording. */
  id?: string;
  /** The signal's name, such as `reverted-edit`. */
  signal: string;
  /** Default `deterministic`. */
  extractorKind?: "deterministic" | "model-backed";
  /** With the trigger it makes the id, so two different lessons need two different triggers. */
  domain: Domain;
  evidence: readonly DraftEvidence[];
  /** Names the lesson within its signal. Equal keys merge whatever their wording; different keys never do. */
  key?: string;
  /** How many sessions make a lesson. Default 1. A draft with fewer can only add to a record that exists. */
  minSessions?: number;
  /** From 0 to 1: how much following the action helps. Under 0.5 means that it names no concrete action. */
  usefulness: number;
  /** Any small JSON value by which the signal can recognise the mistake later. Kept as `signal.pattern`. */
  pattern?: unknown;
  /** Not worth proposing, such as what the instruction files say. It creates no record, and weakens one that waits. */
  isNoise?: boolean;
  /** An open question, and the action that a model offers for it. */
  needsWording?: true;
  suggestedAction?: string;
  /** An instruction file says the lesson if it names these together. By default, what the action has as code. */
  mentions?: readonly string[];
  reviewerProfile?: { reviewerId: string; generalizedFrom: number };
}

/** More evidence for a project record that exists, such as a session that followed an accepted lesson. */
export interface FollowUp {
  signal: string;
  lessonId: string;
  evidence: readonly DraftEvidence[];
}

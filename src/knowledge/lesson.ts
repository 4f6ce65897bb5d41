// The learned-pattern record.
import * as z from "zod";
import { DAY_MS } from "../store/days.ts";
import { SCOPES } from "../store/roots.ts";
import { MAX_ALTERNATIVES, MAX_CONDITION_TEXT, MODES } from "./condition.ts";
import { DOMAINS, LESSON_ID, type LessonText, MAX_TEXT, MIN_TEXT, STATUSES } from "./lesson_text.ts";

const CANDIDATE_TTL_DAYS = 30;

export const timestamp = z.iso.datetime({ offset: true });
export const lessonSentence = z.string().min(MIN_TEXT).max(MAX_TEXT);
const fraction = z.number().min(0).max(1);

const evidenceSchema = z.looseObject({
  kind: z.enum(["reinforcement", "contradiction"]),
  sourceType: z.enum(["review", "test", "failure", "health", "memory", "observation", "reviewer-comment"]),
  sourceRef: z.string().min(1),
  observedAt: timestamp,
  weight: z.number().min(0).max(1.5).optional(),
  sessionId: z.string().optional(),
  note: z.string().optional(),
  /** How many calls of the session failed. */
  calls: z.number().int().min(0).optional(),
});

const conditionText = z.string().max(MAX_CONDITION_TEXT).regex(/^\S(?:.*\S)?$/);
const alternatives = z.array(conditionText).min(1).max(MAX_ALTERNATIVES).optional();

/** Strict, since a part that this release does not know could neither be shown nor obeyed. */
export const conditionSchema = z.strictObject({
  commands: alternatives,
  unless: alternatives,
  paths: alternatives,
  errors: alternatives,
  correction: z.strictObject({
    remove: conditionText.optional(),
    add: conditionText.optional(),
    prefix: conditionText.optional(),
  }).optional(),
}).refine(({ commands, paths, errors }) => commands ?? paths ?? errors, "needs commands, paths or errors");

export const lessonSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: z.string().regex(LESSON_ID),
  trigger: lessonSentence,
  action: lessonSentence,
  condition: conditionSchema.optional(),
  mode: z.enum(MODES).optional(),
  domain: z.enum(DOMAINS),
  scope: z.enum(SCOPES),
  project: z.looseObject({
    identity: z.string(),
    identityKind: z.enum(["remote-hash", "path-hash"]),
    displayName: z.string().optional(),
  }),
  status: z.enum(STATUSES),
  supersededBy: z.string().nullish(),
  confidence: fraction,
  confidenceLevel: z.enum(["low", "medium", "high"]).optional(),
  evidence: z.array(evidenceSchema).min(1),
  reviewerProfile: z.looseObject({ reviewerId: z.string(), generalizedFrom: z.unknown().optional() })
    .nullish(),
  graduation: z.looseObject({ target: z.string(), proposalPath: z.string() }).nullish(),
  provenance: z.looseObject({
    extractor: z.string(),
    extractorKind: z.enum(["deterministic", "model-backed"]).optional(),
    importedFrom: z.looseObject({
      bundleId: z.string(),
      importedAt: timestamp,
      originalConfidence: fraction.optional(),
    }).optional(),
    /** The tracked file that a teammate's text came from, or `index.json` for the user's own from another clone. */
    sharedIn: z.string().optional(),
  }),
  /** What the signal that found the lesson knows of it; see `Draft`. */
  signal: z.looseObject({
    key: z.string().optional(),
    usefulness: fraction,
    pattern: z.unknown().optional(),
  }).optional(),
  /** An open question: a recurring mistake with no known fix. It cannot be accepted with this `action`. */
  needsWording: z.boolean().optional(),
  /** What the model extractor, or an agent, offers as the action of an open question. */
  suggestedAction: lessonSentence.optional(),
  /** When a person brought it back with `learn restore`. */
  restoredAt: timestamp.optional(),
  ttl: z.looseObject({ expiresAt: timestamp }).nullish(),
  redaction: z.looseObject({ scanned: z.boolean(), findings: z.array(z.unknown()) }),
  createdAt: timestamp,
  updatedAt: timestamp,
});

export type Lesson = z.infer<typeof lessonSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;

/** The `ttl` of a record that becomes a candidate now. */
export function candidateTtl(now: Date): { expiresAt: string } {
  return { expiresAt: new Date(now.getTime() + CANDIDATE_TTL_DAYS * DAY_MS).toISOString() };
}

/** The lesson with another text. If it was an open question, that is now answered. */
export function withText(lesson: Lesson, text: LessonText): Lesson {
  return { ...lesson, ...text, needsWording: undefined, suggestedAction: undefined };
}

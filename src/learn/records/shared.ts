// Lessons that teammates share through git. A file there is only ever a candidate.
import * as z from "zod";
import { type Evidence, type Lesson, lessonSchema, timestamp } from "../../knowledge/lesson.ts";
import { sharedLessonsDir } from "../../store/layout.ts";
import { requireCleanText } from "../../security/scan.ts";
import { readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { corruptRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";
import { SEED } from "../confidence.ts";
import { newCandidate } from "./candidate.ts";
import { type Lessons, readEach } from "./store.ts";

export const sharedLessonSchema = lessonSchema
  .pick({ schemaVersion: true, id: true, domain: true, trigger: true, action: true })
  .extend({
    extractor: z.string().optional(),
    signal: lessonSchema.shape.signal,
    reviewerProfile: lessonSchema.shape.reviewerProfile,
    sharedAt: timestamp.optional(),
  });

export type SharedLesson = z.infer<typeof sharedLessonSchema>;

export function sharedLessonPath(roots: Roots, id: string): string {
  return `${sharedLessonsDir(roots)}/${id}.json`;
}

function asCandidate(shared: SharedLesson, project: Lesson["project"], now: Date): Lesson {
  const { id, signal, extractor = "shared", sharedAt: observedAt = now.toISOString() } = shared;
  const sharedIn = `lessons/${id}.json`;
  const note = "A teammate accepted this lesson and shared it";
  const evidence: Evidence[] = [{
    kind: "reinforcement",
    sourceType: "review",
    sourceRef: sharedIn,
    observedAt,
    note,
  }];
  const provenance = { extractor, sharedIn };
  return newCandidate(
    { ...shared, confidence: SEED.deterministic, evidence, provenance, signal },
    project,
    now,
  );
}

function readShared(host: Host, id: string): Lesson | undefined {
  const path = sharedLessonPath(host.roots, id);
  const shared = readConfig(host.system, path, { schema: sharedLessonSchema });
  if (!shared) return undefined;
  if (shared.id !== id) throw corruptRecord({}, path, `it holds the lesson ${shared.id}`);
  const { trigger, action, extractor, signal, reviewerProfile } = shared;
  const rest = JSON.stringify([extractor, signal, reviewerProfile]);
  requireCleanText([trigger, action, rest].join("\n"), path, "learning-text-refused");
  return asCandidate(shared, { ...host.project }, host.now());
}

/** An undecided local record keeps its evidence and takes the team's wording. A decided one stands. */
function overlaid(local: Lesson | undefined, shared: Lesson): Lesson {
  if (!local) return shared;
  if (local.status !== "candidate" && local.status !== "expired") return local;
  const { trigger, action, status, ttl, provenance: { sharedIn } } = shared;
  return { ...local, trigger, action, status, ttl, provenance: { ...local.provenance, sharedIn } };
}

/** Adds the shared files to the project's own records. Nothing is copied until a person decides. */
export function withShared(host: Host, own: Lessons): Lessons {
  const shared = readEach(host, sharedLessonsDir(host.roots), "project", (id) => readShared(host, id));
  const byId = new Map(own.lessons.map((lesson) => [lesson.id, lesson]));
  for (const lesson of shared.lessons) {
    if (own.unreadable.some(({ id }) => id === lesson.id)) continue;
    byId.set(lesson.id, overlaid(byId.get(lesson.id), lesson));
  }
  return { lessons: [...byId.values()], unreadable: [...own.unreadable, ...shared.unreadable] };
}

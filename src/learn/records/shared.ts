// Lessons that teammates share through git, or that this user accepted in another clone. Both are only candidates.
import * as z from "zod";
import { guardFields } from "../../knowledge/condition.ts";
import { type Lesson, lessonSchema, timestamp, withText } from "../../knowledge/lesson.ts";
import { LESSON_ID } from "../../knowledge/lesson_text.ts";
import { requireCleanText } from "../../security/scan.ts";
import { readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { sharedLessonsDir } from "../../store/layout.ts";
import { attempt } from "../../store/peek.ts";
import { corruptRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";
import { SEED } from "../confidence.ts";
import { type CandidateContent, newCandidate } from "./candidate.ts";
import { folderInRepository, readIndex } from "./index_file.ts";
import { type Lessons, readEach } from "./store.ts";

export const sharedLessonSchema = lessonSchema
  .pick({
    schemaVersion: true,
    id: true,
    domain: true,
    trigger: true,
    action: true,
    condition: true,
    mode: true,
  })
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

/** The `sharedIn` of a lesson from another clone: the user's index. */
export const OTHER_CLONE = "index.json";

function toCandidate(host: Host, shared: SharedLesson, sharedIn: string): Lesson {
  const now = host.now();
  // Only these fields: the file may hold any other, which nothing has checked.
  const { id, domain, trigger, action, condition, mode, signal, reviewerProfile } = shared;
  const { extractor = "shared", sharedAt: observedAt = now.toISOString() } = shared;
  const note = sharedIn === OTHER_CLONE
    ? "You accepted this lesson in another clone of this repository"
    : "A teammate accepted this lesson and shared it";
  const content: CandidateContent = {
    ...{ id, domain, trigger, action, condition, mode, signal, reviewerProfile },
    confidence: SEED.deterministic,
    evidence: [{ kind: "reinforcement", sourceType: "review", sourceRef: sharedIn, observedAt, note }],
    provenance: { extractor, sharedIn },
  };
  return newCandidate(content, { ...host.project }, now);
}

function readShared(host: Host, id: string): Lesson | undefined {
  const path = sharedLessonPath(host.roots, id);
  const shared = readConfig(host.system, path, { schema: sharedLessonSchema });
  if (!shared) return undefined;
  if (shared.id !== id) throw corruptRecord({}, path, `it holds the lesson ${shared.id}`);
  const { trigger, action, extractor, signal, reviewerProfile } = shared;
  const rest = JSON.stringify([extractor, signal, reviewerProfile, shared.condition]);
  requireCleanText([trigger, action, rest].join("\n"), path, "learning-text-refused");
  return toCandidate(host, shared, `lessons/${id}.json`);
}

/** A damaged index offers nothing. The next decision, and `doctor`, report it. */
function readOtherClones(host: Host): Lesson[] {
  const { project, roots } = host;
  if (project.identityKind !== "remote-hash" || !roots.initialised) return [];
  return [...attempt(() => readIndex(host)) ?? []].flatMap(([id, entries]) => {
    const entry = entries.find((it) => it.projectIdentity === project.identity);
    if (!LESSON_ID.test(id) || entry?.lesson?.folder !== folderInRepository(roots)) return [];
    return toCandidate(
      host,
      { ...entry.lesson, schemaVersion: 1, id, sharedAt: entry.acceptedAt },
      OTHER_CLONE,
    );
  });
}

/** An undecided local record keeps its evidence and takes the team's wording. A decided one stands. */
function mergeShared(local: Lesson | undefined, shared: Lesson): Lesson {
  if (!local) return shared;
  if (local.status !== "candidate" && local.status !== "expired") return local;
  const { trigger, action, status, ttl, provenance: { sharedIn } } = shared;
  const worded = withText(local, { trigger, action, ...guardFields(shared) });
  return { ...worded, status, ttl, provenance: { ...local.provenance, sharedIn } };
}

/** Adds the shared files, and other clones' lessons, to the project's own records. Nothing is copied until a person decides. */
export function withShared(host: Host, own: Lessons): Lessons {
  const shared = readEach(host, sharedLessonsDir(host.roots), (id) => readShared(host, id));
  const byId = new Map(own.lessons.map((lesson) => [lesson.id, lesson]));
  for (const lesson of [...shared.lessons, ...readOtherClones(host)]) {
    if (own.unreadable.some(({ id }) => id === lesson.id)) continue;
    byId.set(lesson.id, mergeShared(byId.get(lesson.id), lesson));
  }
  return { lessons: [...byId.values()], unreadable: [...own.unreadable, ...shared.unreadable] };
}

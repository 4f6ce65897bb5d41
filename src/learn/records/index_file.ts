// The user's index of the projects that accepted each lesson. Promotion reads it, and so do other clones.
import { relative } from "pathe";
import * as z from "zod";
import { lessonSchema } from "../../knowledge/lesson.ts";
import type { Store } from "../../store/host.ts";
import { lessonIndexPath } from "../../store/layout.ts";
import { readRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";

const entrySchema = z.looseObject({
  projectIdentity: z.string(),
  identityKind: lessonSchema.shape.project.shape.identityKind,
  confidence: lessonSchema.shape.confidence,
  acceptedAt: z.string(),
  /** For a project with a remote: what was accepted, and the project's folder in the repository. */
  lesson: lessonSchema.pick({
    domain: true,
    trigger: true,
    action: true,
    condition: true,
    mode: true,
    signal: true,
  })
    .extend({ extractor: z.string(), folder: z.string() }).optional(),
});

export const indexSchema = z.record(z.string(), z.array(entrySchema));

export type IndexEntry = z.infer<typeof entrySchema>;

export function readIndex({ system, roots }: Store): Map<string, IndexEntry[]> {
  return new Map(Object.entries(readRecord(system, lessonIndexPath(roots), { schema: indexSchema }) ?? {}));
}

/** One repository can hold several projects. */
export function folderInRepository({ git, project }: Roots): string {
  return git ? relative(git.root, project) : "";
}

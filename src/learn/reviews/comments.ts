// Collected pull request comments, one file for each pull request.
import * as z from "zod";
import { timestamp } from "../../knowledge/lesson.ts";
import { PRIVATE_GITIGNORE } from "../../knowledge/memory/private_dir.ts";
import { redactSecrets } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { commentsDir } from "../../store/layout.ts";

export const commentIdSchema = z.union([z.number(), z.string().regex(/^[\w=:-]{1,128}$/)]);

const commentSchema = z.looseObject({
  id: commentIdSchema,
  author: z.string(),
  body: z.string(),
  submitted_at: timestamp.nullish(),
});

export const commentsSchema = z.looseObject({
  schemaVersion: z.literal(1).optional(),
  repo: z.string().optional(),
  pr: z.number().optional(),
  sha: z.string().optional(),
  seen: z.array(commentSchema),
});

export type Comment = z.infer<typeof commentSchema>;

export interface PullRequest {
  /** `owner/name`. */
  repo: string;
  pr: number;
}

export const REPO = /^[A-Za-z0-9][\w.-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/;

export interface SavedComments extends PullRequest {
  path: string;
  total: number;
  added: number;
}

/** Adds to what was collected before; an edited comment replaces its old text. Secrets are redacted. */
export function saveComments(
  host: Host,
  { repo, pr }: PullRequest,
  comments: readonly Comment[],
  sha?: string,
): SavedComments {
  const { system, roots } = host;
  const path = `${commentsDir(roots)}/${repo.replace("/", "__")}__${pr}.json`;
  const before = readRecord(system, path, { schema: commentsSchema });
  const seen = new Map(before?.seen.map((comment) => [String(comment.id), comment]));
  const known = seen.size;
  for (const comment of comments) {
    const id = String(comment.id);
    seen.set(id, { ...seen.get(id), ...comment, body: redactSecrets(comment.body) });
  }
  // Raw comments name their authors, so they stay out of git.
  system.create(`${commentsDir(roots)}/.gitignore`, PRIVATE_GITIGNORE);
  writeRecord(system, path, {
    ...before,
    schemaVersion: 1,
    repo,
    pr,
    sha: sha ?? before?.sha,
    seen: [...seen.values()],
  });
  return { repo, pr, path, total: seen.size, added: seen.size - known };
}

import * as z from "zod";
import { readConfig } from "../../store/config.ts";
import { sha256 } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import { reviewConfigPath } from "../../store/layout.ts";

/** One spelling for a login: GitHub ignores case, and writes an app with and without `[bot]`. */
export function plainLogin(login: string): string {
  return login.trim().toLowerCase().replace(/^@|\[bot\]$/g, "");
}

const login = z.string().refine((it) => plainLogin(it) !== "", "expected a login");

/** Whether the list has this login, in any spelling. */
export function listsLogin(logins: readonly string[], login: string): boolean {
  return logins.map(plainLogin).includes(plainLogin(login));
}

export const reviewConfigSchema = z.looseObject({
  schemaVersion: z.literal(1).optional(),
  skill: z.string().optional(),
  repo: z.string().optional(),
  authors: z.array(login).default([]),
  reviewerProfiles: z.array(login).default([]),
}).refine(
  ({ authors, reviewerProfiles }) => reviewerProfiles.every((it) => listsLogin(authors, it)),
  { path: ["reviewerProfiles"], error: "every login here must also be in authors" },
);

export type ReviewConfig = z.infer<typeof reviewConfigSchema>;

/** An absent file names no author. */
export function readReviewConfig({ system, roots }: Store): ReviewConfig {
  const format = { schema: reviewConfigSchema, corrupt: "review-learning-config-invalid" };
  return readConfig(system, reviewConfigPath(roots), format) ?? { authors: [], reviewerProfiles: [] };
}

export const REVIEWER_ID = /^rv-[0-9a-f]{16}$/;

/** Differs from project to project. Someone who knows the project and guesses the login can confirm it. */
export function deriveReviewerId(projectIdentity: string, login: string): string {
  return `rv-${sha256(`${projectIdentity}\n${login.toLowerCase()}`).slice(0, 16)}`;
}

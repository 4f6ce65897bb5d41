// reviewer-comment: each sentence that a configured author wrote in a review.
import type { Host } from "../../store/host.ts";
import type { Refusal } from "../../refusal.ts";
import type { Draft, DraftEvidence } from "../candidates/draft.ts";
import { readFolder } from "../records/folder.ts";
import { namesLogin } from "./attribution.ts";
import { type Comment, commentsSchema } from "./comments.ts";
import { deriveReviewerId, plainLogin, readReviewConfig, type ReviewConfig } from "./config.ts";
import { generalizeLesson, givesAdvice } from "./generalize.ts";
import { commentsDir } from "../../store/layout.ts";

interface Remark extends Comment {
  pr: string;
  submitted_at: string;
}

/** The id comes from the trigger, so a long sentence also gives its last words: many begin alike. */
function wordTrigger(sentence: string): string {
  const words = sentence.toLowerCase().replace(/[`"]|[.?:。]$/g, "").split(" ");
  const gist = words.length <= 8 ? words : [...words.slice(0, 6), "…", ...words.slice(-2)];
  return `When preparing a change for review (${gist.join(" ")})`;
}

/** Pure. The reference leaves out the repository, whose owner may be one of the reviewers. */
function draftsOfRemarks(remarks: readonly Remark[], config: ReviewConfig, identity: string): Draft[] {
  const drafts = new Map<string, Draft & { evidence: DraftEvidence[] }>();
  const among = (logins: string[], author: string) =>
    logins.some((login) => plainLogin(login) === plainLogin(author));
  for (const { id, pr, author, body, submitted_at: observedAt } of remarks) {
    if (!among(config.authors, author)) continue;
    for (const action of generalizeLesson(body, config.authors)) {
      if (namesLogin(action, config.authors)) continue;
      const trigger = wordTrigger(action);
      const usefulness = givesAdvice(action) ? 0.9 : 0.2;
      const draft = drafts.get(trigger) ??
        {
          signal: "reviewer-comment",
          domain: "review-conventions",
          trigger,
          action,
          usefulness,
          evidence: [],
        };
      const sourceRef = `pull/${pr}#comment-${id}`;
      draft.evidence.push({
        sourceType: "reviewer-comment",
        sourceRef,
        observedAt,
        note: `Said in pull request ${pr}`,
      });
      const reviewerId = draft.reviewerProfile?.reviewerId ??
        (among(config.reviewerProfiles, author) ? deriveReviewerId(identity, author) : undefined);
      draft.reviewerProfile = reviewerId ? { reviewerId, generalizedFrom: draft.evidence.length } : undefined;
      drafts.set(trigger, draft);
    }
  }
  return [...drafts.values()];
}

/** Reads the review-learning config and the collected comments. A damaged file is passed to `skip`. */
export function reviewerCommentDrafts(
  host: Host,
  since: string | undefined,
  skip: (why: Refusal) => void,
): Draft[] {
  const config = readReviewConfig(host);
  if (config.authors.length === 0) return [];
  const remarks = readFolder(host, commentsDir(host.roots), commentsSchema, skip).flatMap(
    ([name, { seen }]) => {
      const pr = /(\d+)\.json$/.exec(name)?.[1] ?? "0";
      return seen.map((comment) => ({
        ...comment,
        pr,
        submitted_at: comment.submitted_at ?? host.now().toISOString(),
      }));
    },
  );
  return draftsOfRemarks(
    remarks.filter(({ submitted_at }) => submitted_at >= (since ?? "")),
    config,
    host.project.identity,
  );
}

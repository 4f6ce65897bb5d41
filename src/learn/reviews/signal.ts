// reviewer-comment: each sentence that a configured author wrote in a review.
import type { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { commentsDir } from "../../store/layout.ts";
import type { Draft } from "../candidates/draft.ts";
import { readFolder } from "../records/folder.ts";
import { namesLogin } from "./attribution.ts";
import { commentsSchema } from "./comments.ts";
import { deriveReviewerId, listsLogin, readReviewConfig } from "./config.ts";
import { generalizeLesson, givesAdvice } from "./generalize.ts";

/** One sentence of a comment. */
interface Remark {
  sentence: string;
  /** Only of an author who has a profile. */
  reviewerId?: string;
  pr: string;
  commentId: string | number;
  observedAt: string;
}

/** The id comes from the trigger, so a long sentence also gives its last words: many begin alike. */
function wordTrigger(sentence: string): string {
  const words = sentence.toLowerCase().replace(/[`"]|[.?:。]$/g, "").split(" ");
  const gist = words.length <= 8 ? words : [...words.slice(0, 6), "…", ...words.slice(-2)];
  return `When preparing a change for review (${gist.join(" ")})`;
}

function buildDraft(trigger: string, remarks: readonly Remark[]): Draft {
  const action = remarks[0]!.sentence;
  const reviewerId = remarks.find((it) => it.reviewerId)?.reviewerId;
  return {
    signal: "reviewer-comment",
    domain: "review-conventions",
    trigger,
    action,
    usefulness: givesAdvice(action) ? 0.9 : 0.2,
    // The reference leaves out the repository, whose owner may be one of the reviewers.
    evidence: remarks.map(({ pr, commentId, observedAt }) => ({
      sourceType: "reviewer-comment",
      sourceRef: `pull/${pr}#comment-${commentId}`,
      observedAt,
      note: `Said in pull request ${pr}`,
    })),
    reviewerProfile: reviewerId ? { reviewerId, generalizedFrom: remarks.length } : undefined,
  };
}

/** Reads the review-learning config and the collected comments. A damaged file is passed to `skip`. */
export function reviewerCommentDrafts(host: Host, since = "", skip: (why: Refusal) => void): Draft[] {
  const { authors, reviewerProfiles } = readReviewConfig(host);
  if (authors.length === 0) return [];
  const remarks: Remark[] = [];
  for (const [name, { seen }] of readFolder(host, commentsDir(host.roots), commentsSchema, skip)) {
    const pr = /(\d+)\.json$/.exec(name)?.[1] ?? "0";
    for (const { id: commentId, author, body, submitted_at } of seen) {
      const observedAt = submitted_at ?? host.now().toISOString();
      if (observedAt < since || !listsLogin(authors, author)) continue;
      const hasProfile = listsLogin(reviewerProfiles, author);
      const reviewerId = hasProfile ? deriveReviewerId(host.project.identity, author) : undefined;
      for (const sentence of generalizeLesson(body, authors)) {
        if (!namesLogin(sentence, authors)) remarks.push({ sentence, reviewerId, pr, commentId, observedAt });
      }
    }
  }
  return [...Map.groupBy(remarks, ({ sentence }) => wordTrigger(sentence))]
    .map(([trigger, alike]) => buildDraft(trigger, alike));
}

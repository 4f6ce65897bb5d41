// Reads comments as GitHub's REST API gives them, and as `gh` prints them.
import * as z from "zod";
import { tryParseJson } from "../../store/jsonl.ts";
import { Refusal } from "../../refusal.ts";
import { isStorableTime } from "../../store/days.ts";
import { isObject, oneLine } from "../../text/strings.ts";
import { type Comment, commentIdSchema, type PullRequest, REPO } from "./comments.ts";

const user = z.object({ login: z.string() }).nullish();
const text = z.string().nullish();
const githubComment = z.object({
  id: commentIdSchema,
  body: z.string().nullable(),
  user,
  author: user,
  submitted_at: text,
  created_at: text,
  submittedAt: text,
  createdAt: text,
  pull_request_url: text,
  issue_url: text,
  html_url: text,
  url: text,
});

export interface ParsedComment {
  comment: Comment;
  /** Where the comment's own links say it belongs. */
  pull?: PullRequest;
}

function invalid(cause: string): Refusal {
  return new Refusal(
    "review-comments-invalid",
    `The input is not a list of GitHub comments: ${cause}`,
    "Give it the output of `gh api --paginate repos/<owner>/<repo>/pulls/<n>/comments`.",
  );
}

/** `gh api --paginate` prints its pages back to back, and with `--jq` one value a line. */
export function splitJsonValues(input: string): unknown[] {
  const values: unknown[] = [];
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < input.length; at++) {
    const char = input[at];
    if (inString && char === "\\") at++;
    else if (char === '"') inString = !inString;
    else if (inString) continue;
    else if (char === "[" || char === "{") depth++;
    else if ((char === "]" || char === "}") && --depth <= 0) {
      values.push(tryParseJson(input.slice(start, at + 1)));
      if (values.at(-1) === undefined) throw invalid(`value ${values.length} is not JSON`);
      start = at + 1;
    }
  }
  if (input.slice(start).trim() !== "") throw invalid("it is cut off, or is not JSON");
  if (values.length === 0) throw invalid("it is empty");
  return values;
}

function findPullRequest(links: readonly (string | null | undefined)[]): PullRequest | undefined {
  for (const link of links) {
    const [, repo, pr] = /\/([^/]+\/[^/]+)\/(?:pulls?|issues)\/(\d{1,9})(?:$|[/#])/.exec(link ?? "") ?? [];
    if (repo && REPO.test(repo)) return { repo, pr: Number(pr) };
  }
}

/** The lists inside `gh pr view --json comments,reviews`; any other value is an item itself. */
function listItems(value: unknown): unknown[] {
  if (!isObject(value)) return [value];
  if (typeof value.message === "string" && !("body" in value)) {
    throw invalid(`GitHub answered "${oneLine(value.message, 100)}"`);
  }
  const lists = [value.comments, value.reviews].filter((list) => Array.isArray(list));
  return lists.length > 0 ? lists.flat() : [value];
}

/** A review without words and a deleted account's comment are skipped and counted. */
export function parseComments(values: readonly unknown[]): { found: ParsedComment[]; skipped: number } {
  const items = values.flat(2).flatMap(listItems);
  const parsed = items.flatMap((item) => githubComment.safeParse(item).data ?? []);
  if (items.length > 0 && parsed.length === 0) throw invalid("no item has an id and a body");
  const found = parsed.flatMap((item): ParsedComment[] => {
    const author = (item.user ?? item.author)?.login;
    if (!author || !item.body?.trim()) return [];
    const time = new Date(item.submitted_at ?? item.created_at ?? item.submittedAt ?? item.createdAt ?? NaN);
    const submitted_at = isStorableTime(time.getTime()) ? time.toISOString() : null;
    const comment = { id: item.id, author, body: item.body, submitted_at };
    const pull = findPullRequest([item.pull_request_url, item.issue_url, item.html_url, item.url]);
    return [{ comment, pull }];
  });
  return { found, skipped: items.length - found.length };
}

import { type PullRequest, REPO, saveComments } from "../../learn/reviews/comments.ts";
import { readReviewConfig } from "../../learn/reviews/config.ts";
import { fetchComments } from "../../learn/reviews/github_api.ts";
import { parseComments, splitJsonValues } from "../../learn/reviews/github_json.ts";
import { UsageError } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { readInput } from "../stdin.ts";

const MAX_INPUT_BYTES = 64 << 20;
/** For comments whose links were filtered out, when no flag says where they belong. */
const UNKNOWN: PullRequest = { repo: "unknown/unknown", pr: 0 };

interface Input {
  file: string | undefined;
  repo: string | undefined;
  pr: number | undefined;
  sha: string | undefined;
  json: boolean;
}

/** `repo` is that of the flag, or else of the config. */
async function readPages(input: Input, context: Context, repo: string | undefined): Promise<unknown[]> {
  const { file, pr } = input;
  const asksGithub = file === undefined && (pr !== undefined || input.repo !== undefined);
  if (!asksGithub) return splitJsonValues(await readInput(context, file, MAX_INPUT_BYTES));
  if (repo && pr) return await fetchComments({ repo, pr }, context.env);
  throw new UsageError("Asking GitHub takes both --repo and --pr", "Give both, or name a file.");
}

export async function collect(input: Input, context: Context): Promise<void> {
  const { out } = context;
  const config = readReviewConfig(context);
  const named = input.repo ?? config.repo;
  if (named !== undefined && !REPO.test(named)) {
    throw new UsageError(`${named} does not name a repository`, "Write it as <owner>/<name>.");
  }
  const { found, skipped } = parseComments(await readPages(input, context, named));
  const place = (linked?: PullRequest) => ({
    repo: input.repo ?? linked?.repo ?? named ?? UNKNOWN.repo,
    pr: input.pr ?? linked?.pr ?? UNKNOWN.pr,
  });
  const byPullRequest = Map.groupBy(found, ({ pull }) => JSON.stringify(place(pull)));
  const saved = [...byPullRequest.values()].map((group) => {
    const file = saveComments(context, place(group[0]!.pull), group.map(({ comment }) => comment), input.sha);
    return { ...file, path: displayPath(context.roots, file.path) };
  });
  if (input.json) return out.json({ ok: true, pullRequests: saved, skipped });
  for (const { repo, pr, total, added } of saved) {
    out.line(`${repo}#${pr}: ${count(total, "comment")}, ${added} new`);
  }
  if (saved.length === 0) out.line("There were no comments.");
  if (skipped > 0) out.note(`Skipped ${count(skipped, "item")} with no text or no author.`);
  out.note(
    config.authors.length > 0
      ? "Next: `keryx learn review`."
      : 'Name whose comments to learn from, in .metaproject/review-learning.config.json:\n  {"authors": ["<login>"]}',
  );
}

// Fetches one pull request's comments. Needs network access to the API's host.
import type { Env } from "../../store/host.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { causeMessage, Refusal } from "../../refusal.ts";
import { isObject, oneLine } from "../../text/strings.ts";
import type { PullRequest } from "./comments.ts";

const MAX_PAGES = 100;
const TIMEOUT_MS = 30_000;

function failed(cause: string, hint: string): Refusal {
  return new Refusal("github-request-failed", cause, `${hint} Nothing was saved.`);
}

function hintFor({ status, headers }: Response): string {
  if (status === 429 || headers.get("x-ratelimit-remaining") === "0") {
    return "The rate limit is used up: wait, or set GITHUB_TOKEN.";
  }
  return status >= 500
    ? "Try again later."
    : "Check --repo and --pr. A private repository needs GITHUB_TOKEN, such as `$(gh auth token)`.";
}

async function getPage(url: URL, env: Env): Promise<{ items: unknown[]; next?: string }> {
  const token = (env.GH_TOKEN || env.GITHUB_TOKEN)?.trim();
  const headers = {
    accept: "application/vnd.github+json",
    "user-agent": "keryx",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = tryParseJson(await response.text());
  } catch (error) {
    const cause = oneLine(causeMessage(error), 200);
    throw failed(
      `${url.host} did not answer: ${cause}`,
      "Check the network and GITHUB_API_URL, or add - to read standard input.",
    );
  }
  if (!response.ok || !Array.isArray(body)) {
    const said = isObject(body) && typeof body.message === "string" ? oneLine(body.message, 100) : "no list";
    throw failed(`GitHub answered ${response.status} (${said}) for ${url.pathname}`, hintFor(response));
  }
  return { items: body, next: /<([^<>]+)>; *rel="next"/.exec(response.headers.get("link") ?? "")?.[1] };
}

async function getAll(first: string, env: Env): Promise<unknown[][]> {
  const pages: unknown[][] = [];
  for (let url = new URL(first); pages.length < MAX_PAGES;) {
    const { items, next } = await getPage(url, env);
    pages.push(items);
    if (!next) return pages;
    // The token goes to the configured origin and no other.
    if (!URL.canParse(next, first) || new URL(next, first).origin !== url.origin) {
      throw failed("The next page is on another host", "Check GITHUB_API_URL.");
    }
    url = new URL(next, first);
  }
  throw failed(`There are over ${MAX_PAGES} pages`, "Collect from a file instead.");
}

/** The pages of comments on lines, of review summaries and of the conversation. */
export async function fetchComments({ repo, pr }: PullRequest, env: Env): Promise<unknown[][]> {
  const api = githubApiUrl(env);
  if (!/^https?:\/\//.test(api) || !URL.canParse(api)) {
    throw failed("GITHUB_API_URL is not an http or https URL", "Give the whole address, or unset it.");
  }
  const pages: unknown[][] = [];
  for (const path of [`pulls/${pr}/comments`, `pulls/${pr}/reviews`, `issues/${pr}/comments`]) {
    pages.push(...await getAll(`${api}/repos/${repo}/${path}?per_page=100`, env));
  }
  return pages;
}

export function githubApiUrl(env: Env): string {
  return (env.GITHUB_API_URL || "https://api.github.com").replace(/\/+$/, "");
}

// Brings one commit of a git source into the cache, and says how the source's ref stands to the pin.
import { Refusal } from "../../refusal.ts";
import { randomHex } from "../../store/digest.ts";
import type { Host, Progress } from "../../store/host.ts";
import { cacheFolder, recordLastFetch, writeSnapshot } from "./cache.ts";
import { readCached } from "./fetched.ts";
import { GitProcess } from "./git_process.ts";
import { GitRemote } from "./git_remote.ts";
import { timeLimits } from "./limits.ts";
import { type FetchRequest, type FetchResult, repinCommand } from "./request.ts";
import { describeSource, type Source } from "./source.ts";
import { findNewerTag } from "./tags.ts";

const TAGS = "refs/tags/";
type Refs = ReadonlyMap<string, string>;

/** The ref's full name. As in git, a tag goes before a branch of the same name. */
function findRef({ ref = "HEAD" }: Source, refs: Refs): string | undefined {
  const found = [ref, TAGS + ref, `refs/heads/${ref}`].find((name) => refs.has(name));
  // A bare repository's HEAD often names a branch that was never pushed.
  const branches = [...refs.keys()].filter((name) => name.startsWith("refs/heads/"));
  return found ?? (ref === "HEAD" && branches.length === 1 ? branches[0] : undefined);
}

function refNotFound({ location, ref }: Source, refs: Refs): Refusal {
  const names = [...refs.keys()].filter((name) => name !== "HEAD").map((name) =>
    name.replace(/^refs\/\w+\//, "")
  );
  const shown = names.length > 8 ? [...names.slice(0, 4), "...", ...names.slice(-4)] : names;
  return new Refusal(
    "ref-not-found",
    `${location} has no ${ref === undefined ? "default branch" : `branch, tag or commit ${ref}`}`,
    names.length > 0
      ? `After #, name one that it has: ${shown.join(", ")}.`
      : "It is empty. Push a commit first.",
  );
}

/** Why the ref no longer leads to the pinned commit, if it does not. */
async function checkPin(
  remote: GitRemote,
  request: FetchRequest,
  refs: Refs,
  pinned: string,
): Promise<Refusal | undefined> {
  const { source } = request;
  const ref = findRef(source, refs);
  if (!ref) return source.ref && pinned.startsWith(source.ref) ? undefined : refNotFound(source, refs);
  if (refs.get(ref) === pinned) return undefined;
  const [before, now] = [pinned.slice(0, 12), refs.get(ref)!.slice(0, 12)];
  const hint = `Find out why. To accept what it holds now, run \`${repinCommand(request)}\`.`;
  if (ref.startsWith(TAGS)) {
    const message = `The tag ${source.ref} of ${source.location} has moved from ${before} to ${now}`;
    return new Refusal("tag-moved", message, hint);
  }
  if (await remote.isInHistory(pinned, ref)) return undefined;
  const message = `The history of ${
    describeSource(source)
  } was rewritten: ${now} does not follow from ${before}`;
  return new Refusal("history-rewritten", message, hint);
}

/** The pinned commit is still what the lock asks for, so a ref that has left it is only a warning. */
async function fetchPinned(host: Host, remote: GitRemote, request: FetchRequest, refs: Refs, commit: string) {
  const { source } = request;
  const problem = await checkPin(remote, request, refs, commit);
  const ref = findRef(source, refs);
  const isFetched = ref && refs.get(ref) === commit ? await remote.fetchRef(ref) === commit : ref && !problem;
  if (!isFetched && await remote.fetchCommit(commit) !== commit) throw problem ?? refNotFound(source, refs);
  writeSnapshot(host, source, commit, await remote.snapshot(commit));
  const warnings = problem ? [`${problem.reason}: ${problem.message}. The pinned commit was used.`] : [];
  return { source, pin: { commit }, warnings };
}

async function fetchNewest(host: Host, remote: GitRemote, request: FetchRequest, refs: Refs) {
  const { source, pin } = request;
  const ref = findRef(source, refs);
  const tags = [...refs.keys()].flatMap((name) => name.startsWith(TAGS) ? name.slice(TAGS.length) : []);
  const newerTag = ref?.startsWith(TAGS) ? findNewerTag(ref.slice(TAGS.length), tags) : undefined;
  const problem = pin?.commit && await checkPin(remote, request, refs, pin.commit);
  let commit = ref ? refs.get(ref) : pin?.commit;
  if (problem) return { source, pin: ref ? { commit } : undefined, newerTag, problem: problem.toJSON() };
  if (!commit || !await readCached(host, source, { commit })) {
    const id = commit ?? /^[\da-f]{7,64}$/.exec(source.ref ?? "")?.[0];
    commit = ref ? await remote.fetchRef(ref) : id && await remote.fetchCommit(id);
    if (!commit) throw refNotFound(source, refs);
    writeSnapshot(host, source, commit, await remote.snapshot(commit));
  }
  recordLastFetch(host, source, commit, pin);
  const newer = newerTag && repinCommand({ ...request, source: { ...source, ref: newerTag } });
  const warnings = newer && pin ? [`a later version is tagged; move to it with \`${newer}\``] : [];
  return { source, pin: { commit }, newerTag, warnings };
}

export async function fetchGit(
  host: Host,
  request: FetchRequest,
  url: string,
  progress?: Progress,
): Promise<FetchResult> {
  const { source, pin, upgrade } = request;
  const dir = `${cacheFolder(host.roots, source)}/.git-${randomHex(8)}`;
  host.system.mkdir(dir, 0o700);
  try {
    const remote = new GitRemote(new GitProcess(host, dir, source.location, progress), url, source.location);
    // At a terminal, git may be waiting for a password.
    const refs = await remote.listRefs(timeLimits(host.env)[host.terminal ? "download" : "answer"]);
    return pin?.commit && !upgrade
      ? await fetchPinned(host, remote, request, refs, pin.commit)
      : await fetchNewest(host, remote, request, refs);
  } finally {
    host.system.remove(dir, { recursive: true });
  }
}

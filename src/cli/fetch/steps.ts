// The launcher's steps before a command that declares `fetches`: one worker for each source, under its own grant.
import { cacheFolder } from "../../bundle/sources/cache.ts";
import { TIMEOUT_VARIABLE } from "../../bundle/sources/limits.ts";
import { resolveLocal } from "../../bundle/sources/parse.ts";
import {
  failedFetch,
  type FetchRequest,
  type FetchResult,
  type FetchResults,
  isCacheOnly,
} from "../../bundle/sources/request.ts";
import { checkSource, describeSource, downloadOrigins, localPath } from "../../bundle/sources/source.ts";
import { Refusal } from "../../refusal.ts";
import { endpoint, type Grant } from "../../sandbox/grant.ts";
import { type Permissions, resolveGrant } from "../../sandbox/resolve.ts";
import { FETCH_STEP, type Job, runStep } from "../../sandbox/spawn.ts";
import type { Env } from "../../store/host.ts";
import { trustEntriesPath } from "../../store/layout.ts";
import { isWithin, tryRealPath } from "../../store/paths.ts";
import { attempt } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";

/** git reads the config of a repository that it fetches from, and a clone can ship a bare one. */
function refuseShippedRepository(path: string, location: string, { git, project }: Roots): void {
  const real = tryRealPath(path);
  if (!isWithin(project, real) && !(git && isWithin(git.root, real))) return;
  const hint = "Name it as a folder, without file:// or a #ref, or keep it outside the checkout.";
  throw new Refusal("invalid-source", `${location} is a git repository inside this checkout`, hint);
}

function fetchGrant(request: FetchRequest, roots: Roots): Grant {
  const { source, source: { location } } = request;
  const kind = checkSource(source, request.pin);
  const cache = [cacheFolder(roots, source)];
  if (isCacheOnly(request)) return { read: cache };
  const local = localPath(location);
  const path = local && resolveLocal(local, roots);
  if (kind === "git") {
    if (path) refuseShippedRepository(path, location, roots);
    // Credential helpers and ssh commands read variables of their own choosing.
    return { write: cache, run: ["git"], env: ["*"] };
  }
  if (path) return { write: cache, read: [path, trustEntriesPath(roots, "bundles")] };
  return { write: cache, net: downloadOrigins(location).flatMap(endpoint), env: [TIMEOUT_VARIABLE] };
}

/** For `keryx permissions`. A source that is refused gets no step, and so has no grant. */
export function listFetchGrants(
  requests: readonly FetchRequest[],
  roots: Roots,
  env: Env,
): (Permissions & { source: string })[] {
  return requests.flatMap((request) => {
    const grant = attempt(() => resolveGrant(fetchGrant(request, roots), roots, env));
    return grant ? [{ source: describeSource(request.source), ...grant.permissions }] : [];
  });
}

async function fetchOne(request: FetchRequest, next: Job, env: Env): Promise<FetchResult> {
  const grant = fetchGrant(request, next.machine.roots);
  return (await runStep(next, { command: FETCH_STEP, input: { request } }, grant, env)).result as FetchResult;
}

/** One at a time, since git may ask for a password. */
export async function fetchFirst(
  requests: readonly FetchRequest[],
  next: Job,
  env: Env,
): Promise<FetchResults> {
  const results = new Map<string, FetchResult>();
  for (const request of requests) {
    const result = await fetchOne(request, next, env).catch((error) => failedFetch(request, error));
    results.set(request.name, { ...result, folder: request.folder });
  }
  return results;
}

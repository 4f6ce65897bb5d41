// The fetch step: brings one source into the cache. It holds the only grant with git or a host.
import { Refusal } from "../../refusal.ts";
import type { Host, Progress } from "../../store/host.ts";
import { isConvertible, withCrlf, withLf } from "../../text/line_ends.ts";
import { shellQuote } from "../../text/strings.ts";
import { readLastFetch, recordLastFetch, removeLeftovers, snapshotPath, writeSnapshot } from "./cache.ts";
import { fetchGit } from "./fetch_git.ts";
import { readCached } from "./fetched.ts";
import { readLocal } from "./local.ts";
import { isForeignFolder } from "./own_folders.ts";
import { resolveLocal } from "./parse.ts";
import { type FetchRequest, type FetchResult, isCacheOnly, repinCommand } from "./request.ts";
import { packSnapshot, type SourceFile } from "./snapshot.ts";
import { checkSource, describeSource, localPath, type Pin, pinId, type SourceKind } from "./source.ts";

function fromCache(host: Host, request: FetchRequest, kind: SourceKind): FetchResult {
  const { source, pin, upgrade } = request;
  const known = pin && !upgrade ? [pinId(pin)] : readLastFetch(host, source);
  const [id] = known;
  const described = describeSource(source);
  const wanted = id ? `${described} at ${id.slice(0, 12)}` : described;
  // Else a cache that is older than the lock would move the pin back, and a moved tag would go unnoticed.
  if (id && pin && !known.includes(pinId(pin))) {
    throw new Refusal(
      "not-cached",
      `The cache holds ${wanted}, and cannot tell whether that follows from the pin`,
      "Run `keryx outdated` with this lock where there is a network, and copy that cache. To take it anyway, " +
        `run \`${repinCommand(request)} --offline\`.`,
    );
  }
  if (id && host.system.exists(snapshotPath(host.roots, source, id))) {
    return { source, pin: kind === "git" ? { commit: id } : { digest: id } };
  }
  throw new Refusal(
    "not-cached",
    `The cache does not hold ${wanted}`,
    "Run the command without --offline, or copy ~/.keryx/cache/sources from a machine that has.",
  );
}

/** A folder in a checkout has the line ends that git gave it, which need not be those that were pinned. */
async function findWithOtherLineEnds(files: SourceFile[], { digest }: Pin) {
  for (const convert of [withLf, withCrlf]) {
    const packed = await packSnapshot(
      files.map((file) => isConvertible(file.bytes) ? { ...file, bytes: convert(file.bytes) } : file),
    );
    if (packed.id === digest) return packed;
  }
}

async function cacheFiles(host: Host, request: FetchRequest, files: SourceFile[]): Promise<FetchResult> {
  const { source, pin, upgrade } = request;
  const found = await packSnapshot(files);
  const isConverted = pin && found.id !== pin.digest && localPath(source.location);
  const { id, snapshot } = isConverted && await findWithOtherLineEnds(files, pin) || found;
  if (pin && pin.digest !== id) {
    const isForeign = isForeignFolder(host, source);
    if (isForeign || !upgrade) {
      throw new Refusal(
        "source-changed",
        `The files in ${source.location} have changed since it was pinned`,
        isForeign
          ? "Only the lock names this path; you have not added it here. If its files belong in this project, " +
            `run \`${repinCommand(request)}\`.`
          : `Find out why. To accept what it holds now, run \`keryx sync --upgrade ${
            shellQuote(request.name)
          }\`.`,
      );
    }
  }
  writeSnapshot(host, source, id, snapshot);
  recordLastFetch(host, source, id, pin);
  return { source, pin: { digest: id } };
}

export async function fetchSource(
  host: Host,
  request: FetchRequest,
  progress?: Progress,
): Promise<FetchResult> {
  const { source, source: { location }, pin, upgrade, privateUrl: url = location } = request;
  const kind = checkSource(source, pin);
  if (isCacheOnly(request)) return fromCache(host, request, kind);
  if (pin && !upgrade && await readCached(host, source, pin)) return { source, pin };
  removeLeftovers(host, source, host.now());
  const local = localPath(location);
  const path = local && resolveLocal(local, host.roots);
  if (kind === "git") {
    return await fetchGit(host, request, path ? `file://${path.replaceAll("%", "%25")}` : url, progress);
  }
  if (path) return await cacheFiles(host, request, await readLocal(host.system, path, location));
  const [{ download }, { readSourceArchive }] = [await import("./download.ts"), await import("./archive.ts")];
  const archive = await download(url, location, host.env, progress);
  return await cacheFiles(host, request, await readSourceArchive(archive, location));
}

// Compares the files that pass for the result of a review with what the reviews wrote.
import { entryDigest } from "../../knowledge/memory/scan.ts";
import type { Host } from "../../store/host.ts";
import { META } from "../../store/roots.ts";
import { findOutcome, readSteps } from "../activity.ts";
import { attempt } from "../attempt.ts";
import { TARGET_FOLDERS } from "../../store/layout.ts";
import { workspaceIds } from "../registry.ts";
import { decodeSnapshot, SnapshotReader } from "../snapshot.ts";
import { readTrusted } from "../../store/trust.ts";

export interface UnreviewedPath {
  path: string;
  reason: "no-acceptance" | "changed-since-accepted";
}

const { wiki, memory, skill } = TARGET_FOLDERS;
const TARGET = new RegExp(
  `^\\./\\${META}/(?:(?:${wiki}|${memory})/sac-[^/]+\\.md|${skill}/[^/]+/SKILL\\.md)$`,
);

/** By file, as the committed logs have it. */
function loggedDigests(host: Host): Map<string, string | undefined> {
  // Catch-up names an unreadable workspace, and its files as having no acceptance.
  const writes = workspaceIds(host).flatMap((id) => attempt(id, [], () => [...readSteps(host, id).values()]))
    .flatMap((steps) => findOutcome(steps)?.acceptance?.targetWrite ?? []);
  return new Map(writes.map(({ targetRef, digest }) => [targetRef, digest]));
}

/** Those of the references that no review, in any workspace, wrote as they now are. Line ends do not count. */
export async function unreviewedAmong(host: Host, uris: readonly string[]): Promise<UnreviewedPath[]> {
  const targets = [...new Set(uris)].filter((uri) => TARGET.test(uri));
  if (targets.length === 0) return [];
  const accepted = loggedDigests(host);
  // A teammate's review can hold a file back. It cannot pass other text for the one that this user accepted.
  for (const [path, digest] of readTrusted(host, "workspaces")) accepted.set(path, digest);
  const snapshots = new SnapshotReader(host);
  const found = await Promise.all(targets.map(async (path): Promise<UnreviewedPath[]> => {
    if (!accepted.has(path)) return [{ path, reason: "no-acceptance" }];
    const [digest, text] = [accepted.get(path), decodeSnapshot(await snapshots.read(path))];
    const changed = digest !== undefined && text !== undefined && digest !== entryDigest(text);
    return changed ? [{ path, reason: "changed-since-accepted" }] : [];
  }));
  return found.flat();
}

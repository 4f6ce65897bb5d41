// Facts and references: registered files that are shown as they are.
import type { Manifest, Resource } from "../manifest.ts";
import type { Snapshot } from "../snapshot.ts";
import { describe, readableContent, summaryLine } from "./describe.ts";
import type { Freshness, Item } from "./item.ts";

const NEVER = "9999-12-31T23:59:59Z";

/** A revision pins the content only if it is a sha256. Any other, such as a commit, is a label. */
export function pinnedDigest({ revision = "" }: Resource): string | undefined {
  return /^(?:sha256:)?([0-9a-f]{64})$/i.exec(revision)?.[1]?.toLowerCase();
}

export function checkFreshness(resource: Resource, snapshot: Snapshot): Freshness {
  if (!("digest" in snapshot)) return snapshot.state === "gone" ? "gone" : "denied";
  const pin = snapshot.state === "file" ? pinnedDigest(resource) : undefined;
  return (pin ?? resource.digest ?? snapshot.digest) === snapshot.digest ? "fresh" : "stale";
}

export function currentRevision({ revision, digest }: Resource, snapshot: Snapshot): string | undefined {
  return revision ?? digest ?? ("digest" in snapshot ? snapshot.digest : undefined);
}

/** What the person said of it, unless the file's state matters more. */
export function summarizeResource({ summary }: Resource, snapshot: Snapshot): string {
  return summary && "digest" in snapshot ? summaryLine(summary) : describe(snapshot);
}

export function resourceItem(workspace: Manifest, resource: Resource, snapshot: Snapshot): Item {
  const { id, kind, uri, mandatory } = resource;
  const isFact = kind === "evidence";
  // A component's folder gains and loses files as a matter of course.
  const freshness = !isFact && snapshot.state === "folder" ? "fresh" : checkFreshness(resource, snapshot);
  let summary: string | undefined;
  return {
    id,
    section: isFact ? "facts" : "references",
    mandatory: mandatory ?? false,
    freshness,
    withheld: snapshot.state === "refused" ? snapshot.refusal.message : undefined,
    signals: { registered: 1 },
    entry(form) {
      summary ??= summarizeResource(resource, snapshot);
      const short = { id, kind: isFact ? undefined : kind, summary, uri, freshness, mandatory };
      if (form === "short" || !isFact) return short;
      const observedAt = workspace.updatedAt;
      const revision = currentRevision(resource, snapshot);
      const evidence = [{ kind: "artifact", uri, revision, observedAt, trust: "primary" }];
      return { ...short, statement: summary, evidence, observedAt, expiresAt: NEVER };
    },
    content: () => readableContent(snapshot),
  };
}

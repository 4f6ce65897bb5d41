// Facts and references: registered files that are shown as they are.
import type { Manifest, Resource } from "../manifest.ts";
import type { Source } from "../source.ts";
import { describe, readableContent, summaryLine } from "./describe.ts";
import type { Freshness, Item } from "./item.ts";

const NEVER = "9999-12-31T23:59:59Z";

/** A revision pins the content only if it is a sha256. Any other, such as a commit, is a label. */
export function checkFreshness({ revision, digest }: Resource, source: Source): Freshness {
  if (!("digest" in source)) return source.state === "gone" ? "gone" : "denied";
  const pin = source.state === "file" ? /^(?:sha256:)?([0-9a-f]{64})$/i.exec(revision ?? "")?.[1] : undefined;
  return (pin?.toLowerCase() ?? digest ?? source.digest) === source.digest ? "fresh" : "stale";
}

export function currentRevision({ revision, digest }: Resource, source: Source): string | undefined {
  return revision ?? digest ?? ("digest" in source ? source.digest : undefined);
}

/** What the person said of it, unless the file's state matters more. */
export function summarizeResource({ summary }: Resource, source: Source): string {
  return summary && "digest" in source ? summaryLine(summary) : describe(source);
}

export function resourceItem(workspace: Manifest, resource: Resource, source: Source): Item {
  const { id, kind, uri, mandatory } = resource;
  const isFact = kind === "evidence";
  // A component's folder gains and loses files as a matter of course.
  const freshness = !isFact && source.state === "folder" ? "fresh" : checkFreshness(resource, source);
  let summary: string | undefined;
  return {
    id,
    section: isFact ? "facts" : "references",
    mandatory: mandatory ?? false,
    freshness,
    withheld: source.state === "refused" ? source.refusal.message : undefined,
    signals: { registered: 1 },
    entry(form) {
      summary ??= summarizeResource(resource, source);
      const short = { id, kind: isFact ? undefined : kind, summary, uri, freshness, mandatory };
      if (form === "short" || !isFact) return short;
      const observedAt = workspace.updatedAt;
      const revision = currentRevision(resource, source);
      const evidence = [{ kind: "artifact", uri, revision, observedAt, trust: "primary" }];
      return { ...short, statement: summary, evidence, observedAt, expiresAt: NEVER };
    },
    content: () => readableContent(source),
  };
}

// Know-how: registered wiki pages, memory and skills, and the accepted knowledge that is relevant to the work.
import { findSummary as pageSummary, isAcceptedStatus, pageStatus, parsePage } from "../../knowledge/page.ts";
import { redactSecrets } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import { isKnowHowKind } from "../kinds.ts";
import { listComponents, type Manifest, type Resource } from "../manifest.ts";
import { isInMemory } from "../reference.ts";
import { decodeSnapshot, type Snapshot } from "../snapshot.ts";
import { readableContent, summaryLine } from "./describe.ts";
import type { Item } from "./item.ts";
import type { Library } from "./library.ts";
import { judgeRelevance } from "./relevance.ts";
import { checkFreshness, currentRevision, summarizeResource } from "./resource_item.ts";

const EDITED = "Withheld: its text changed after it was accepted";
const UNACCEPTED = "Withheld: it has no line `Status: accepted`, or is meant for another reader";

function headline(title: string, summary: string): string {
  const repeats = summary.startsWith(title.replace(/…$/, ""));
  return summaryLine(repeats ? summary : summary ? `${title}: ${summary}` : title);
}

function withheldFor({ kind, uri }: Resource, text: string, { known, edited }: Library): string | undefined {
  if (edited.has(uri)) return EDITED;
  const page = parsePage(text);
  if (page.fault) return `Withheld: ${page.fault.cause}`;
  const listed = known.some((other) => other.uri === uri);
  // Memory has rules of its own, whatever kind it was registered as.
  if (isInMemory(uri)) return listed ? undefined : UNACCEPTED;
  return (kind === "skill" && listed) || isAcceptedStatus(pageStatus(page)) ? undefined : UNACCEPTED;
}

export function registeredKnowHow(resource: Resource, snapshot: Snapshot, library: Library): Item {
  const { id, uri, mandatory } = resource;
  const kind = isKnowHowKind(resource.kind) ? resource.kind : "memory";
  const text = decodeSnapshot(snapshot);
  const refusal = snapshot.state === "refused" ? snapshot.refusal.message : undefined;
  const withheld = "digest" in snapshot ? withheldFor(resource, text ?? "", library) : undefined;
  const freshness = withheld === EDITED ? "stale" : checkFreshness(resource, snapshot);
  let summary = withheld;
  const summarise = () => {
    if (text === undefined || resource.summary) return summarizeResource(resource, snapshot);
    const page = parsePage(text);
    const known = library.known.find((other) => other.uri === uri);
    return headline(known?.title ?? page.title ?? uri, known?.summary ?? pageSummary(page));
  };
  return {
    id,
    section: "knowHow",
    mandatory: mandatory ?? false,
    freshness,
    withheld: refusal ?? withheld,
    unaccepted: withheld === UNACCEPTED && !mandatory,
    signals: { registered: 1, inComponent: 1, relevance: 1 },
    entry(form) {
      const short = { id, kind, summary: summary ??= summarise(), uri, freshness, mandatory };
      const status = withheld || freshness === "gone" ? "withdrawn" : freshness;
      return form === "short"
        ? short
        : { ...short, revision: currentRevision(resource, snapshot), trust: "accepted", status };
    },
    content: () => readableContent(snapshot),
  };
}

/** What nobody registered. Its id comes from its place, so it is the same in every overview. */
export function foundKnowHow(workspace: Manifest, library: Library): Item[] {
  const registered = new Set(workspace.resources.map(({ uri }) => uri));
  const others = library.known.filter(({ uri }) => !registered.has(uri));
  return judgeRelevance(others, workspace.title, listComponents(workspace)).map((match) => {
    const { kind, uri, title, summary, text } = match.knowledge;
    const id = `${kind}-${sha256(uri).slice(0, 8)}`;
    return {
      id,
      section: "knowHow",
      mandatory: false,
      freshness: "fresh",
      signals: { inComponent: Number(match.inComponent), relevance: match.relevance },
      entry(form) {
        const short = { id, kind, summary: headline(title, summary), uri, freshness: "fresh" } as const;
        const applicability = match.inComponent ? "names the component" : "shares words with the work";
        if (form === "short") return short;
        return { ...short, revision: sha256(text), trust: "accepted", status: "fresh", applicability };
      },
      content: () => redactSecrets(text),
    };
  });
}

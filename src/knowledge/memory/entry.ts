import { type ClientId, findClientId } from "../../clients/registry.ts";
import { requireCleanText } from "../../security/scan.ts";
import { utcDay } from "../../store/days.ts";
import { splitList } from "../../text/frontmatter.ts";
import { slugify } from "../../text/markdown.ts";
import type { DocumentFault } from "../documents.ts";
import { BOOKKEEPING, findHeader, findSummary, type Page, parsePage, renderPage } from "../page.ts";
import { firstWord, readStatus } from "./status.ts";
import { MEMORY_TYPES, type MemoryType, typeFolder } from "./types.ts";

export interface EntryContent {
  title: string;
  type: string;
  /** Lower case. An entry that states none counts as accepted: a person wrote the file. */
  status: string;
  summary: string;
  details: string;
  tags: string[];
  /** The part of the project that the entry is about. */
  module?: string;
  files: string[];
  sourceHarness: ClientId | null;
  /** Null means every client. */
  targetHarnesses: ClientId[] | null;
  /** What a search looks at: every section but the bookkeeping. */
  text: string;
}

export type EntryFault =
  | DocumentFault["reason"]
  | "missing-title"
  | "invalid-source-harness"
  | "invalid-target-harnesses"
  | "duplicate-harness-header"
  | "misplaced-harness-header";

const withoutQuotes = (text: string) => text.replace(/[`"']/g, "").trim();

/** A header that cannot be read is a fault, never "for everyone": it may have been meant to restrict. */
function parseClientHeaders(
  page: Page,
): Pick<EntryContent, "sourceHarness" | "targetHarnesses"> | EntryFault {
  const sources = page.headers.filter(({ key }) => key === "source-harness");
  const targets = page.headers.filter(({ key }) => key === "target-harnesses");
  if (sources.length > 1 || targets.length > 1) return "duplicate-harness-header";
  if ([...sources, ...targets].some(({ section }) => section !== "")) return "misplaced-harness-header";
  const [source, target] = [sources[0], targets[0]].map((header) =>
    header && header.value.toLowerCase() !== "null" ? withoutQuotes(header.value) : undefined
  );
  const sourceHarness = source === undefined ? null : findClientId(source);
  if (sourceHarness === undefined) return "invalid-source-harness";
  if (target === undefined) return { sourceHarness, targetHarnesses: null };
  const ids = target.split(/[\s,;，、[\]]+/).filter(Boolean).map(findClientId);
  if (ids.length === 0 || !ids.every((id) => id !== undefined)) return "invalid-target-harnesses";
  return { sourceHarness, targetHarnesses: ids };
}

/** `folder` gives the type of an entry that states none. */
export function parseEntry(text: string, folder: string): EntryContent | EntryFault {
  const page = parsePage(text);
  if (page.fault) return page.fault.reason;
  if (!page.title) return "missing-title";
  const clients = parseClientHeaders(page);
  if (typeof clients === "string") return clients;
  const tags = [findHeader(page, "tags") ?? "", ...(page.sections.get("tags") ?? "").split("\n")]
    .flatMap((line) => splitList(line.replace(/^\s*[-*+]\s+/, ""))).map(withoutQuotes);
  const module = findHeader(page, "module", "related scopes") ?? findHeader(page, "module");
  const searched = [...page.sections].filter(([name]) => !BOOKKEEPING.includes(name));
  return {
    title: page.title,
    type: firstWord(findHeader(page, "type")) ??
      MEMORY_TYPES.find((type) => typeFolder(type) === folder.toLowerCase()) ?? folder,
    status: readStatus(page, text),
    summary: findSummary(page),
    details: page.sections.get("details") ?? "",
    tags,
    module: module && withoutQuotes(module),
    files: splitList(findHeader(page, "files", "related scopes") ?? "").map(withoutQuotes),
    ...clients,
    text: [...searched.map(([, content]) => content), findHeader(page, "tags") ?? ""].join("\n"),
  };
}

export interface Provenance {
  source: string;
  link?: string;
  /** The sha256 of what `link` points to. */
  hash?: string;
  created: Date;
}

export function provenanceLines(
  { source, link, hash, created }: Provenance,
): Record<string, string | undefined> {
  const day = utcDay(created);
  return { Source: source, Link: link, Hash: hash, Created: day, Updated: day };
}

export interface EntryDraft {
  title: string;
  type: MemoryType;
  /** The file's name. By default it comes from the title. */
  slug?: string;
  status: "draft" | "accepted";
  summary?: string;
  details?: string;
  tags?: readonly string[];
  module?: string;
  files?: readonly string[];
  sourceHarness?: ClientId;
  targetHarnesses?: readonly ClientId[];
  provenance: Provenance;
}

/** Every write of memory passes this. */
export function requireCleanEntry(text: string): void {
  requireCleanText(text, "The memory entry", "memory-text-refused");
}

/** The text of a new entry. Refuses what fails the scanner. */
export function renderEntry(draft: EntryDraft): string {
  const text = renderPage({
    title: draft.title,
    headers: {
      Version: "0.1.0",
      Type: draft.type,
      Status: draft.status,
      Confidence: "medium",
      "Source-Harness": draft.sourceHarness,
      "Target-Harnesses": draft.targetHarnesses?.join(", "),
    },
    sections: {
      Summary: draft.summary,
      Details: draft.details,
      Provenance: provenanceLines(draft.provenance),
      "Related Scopes": { Module: draft.module, Files: draft.files?.join(", ") },
      Tags: draft.tags?.map((tag) => `- ${tag.replace(/\s+/g, " ")}`).join("\n"),
      Changelog: "- 0.1.0: Created.",
    },
  });
  requireCleanEntry(text);
  return text;
}

/** `<folder>/<name>` for a new entry. A name of 50 characters fits a file name in every script. */
export function newEntryId({ type, title, slug }: Pick<EntryDraft, "type" | "title" | "slug">): string {
  const name = slugify(slug ?? title, 50);
  return `${typeFolder(type)}/${name === "readme" ? "readme-entry" : name || "entry"}`;
}

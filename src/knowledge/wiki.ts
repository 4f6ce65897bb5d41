import { basename, join, relative } from "pathe";
import { requireCleanText } from "../security/scan.ts";
import type { System } from "../store/system.ts";
import { type Listing, markdownFiles, readDocuments } from "./documents.ts";
import { textField } from "../text/frontmatter.ts";
import { type Provenance, provenanceLines } from "./memory/entry.ts";
import { findHeader, findSummary, pageStatus, parsePage, renderPage } from "./page.ts";

export interface WikiPage {
  /** The path below the root, such as `wiki/decisions/retry.md`. */
  id: string;
  title: string;
  /** Lower case. */
  type?: string;
  /** Lower case. */
  status?: string;
  summary: string;
  /** The part of the project that the page is about. */
  module?: string;
  text: string;
  path: string;
}

export function listWikiPages(system: System, root: string): Listing<WikiPage> {
  return readDocuments(system, markdownFiles(system, join(root, "wiki")), (path, { fields, body }) => {
    const page = parsePage(body);
    const header = (key: string) => findHeader(page, key) ?? textField(fields, key);
    return {
      id: relative(root, path),
      title: page.title ?? header("title") ?? basename(path, ".md"),
      type: header("type")?.toLowerCase(),
      status: textField(fields, "status")?.toLowerCase() ?? pageStatus(page),
      summary: findSummary(page),
      module: findHeader(page, "module", "related scopes") ?? header("module"),
      text: body,
      path,
    };
  });
}

export interface WikiDecision {
  title: string;
  summary: string;
  details?: string;
  module?: string;
  provenance: Provenance;
}

/** The text of an accepted decision page, for `wiki/decisions/<name>.md`. Refuses what fails the scanner. */
export function renderWikiDecision({ title, summary, details, module, provenance }: WikiDecision): string {
  const text = renderPage({
    title,
    headers: { Version: "0.1.0", Type: "decision", Status: "accepted" },
    sections: {
      Summary: summary,
      Details: details,
      Provenance: provenanceLines(provenance),
      "Related Scopes": { Module: module },
    },
  });
  requireCleanText(text, "The wiki page", "wiki-text-refused");
  return text;
}

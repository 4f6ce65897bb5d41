// The layout that memory entries and wiki pages share: a title, `Key: value` lines, then sections.
import { findConflictLine } from "../text/conflicts.ts";
import type { Line } from "../text/editable.ts";
import { parseFrontmatter, textField } from "../text/frontmatter.ts";
import { parseHeading, proseLines, scanFences } from "../text/markdown.ts";
import { collapse, splitLines } from "../text/strings.ts";
import { type DocumentFault, findFault } from "./documents.ts";

interface Header {
  /** Lower case, with hyphens between its words. */
  key: string;
  value: string;
  /** The lower-case title of the section that the line is in; empty above the first one. */
  section: string;
}

export interface Page {
  title?: string;
  /** Every `Key: value` line outside code blocks, and every frontmatter field. */
  headers: Header[];
  /** By lower-case title. The text above the first section, without its headers, is under "". */
  sections: Map<string, string>;
  fault?: DocumentFault;
}

const HEADER = /^\s*(?:[-*+]\s+)?[*_]{0,2}([A-Za-z][\w -]{0,30}?)[*_]{0,2}\s?[:：][*_]{0,2}(?!\/\/)(.*)$/s;
const BULLET = /^\s*[-*+]\s+/;

/** Sections about the page itself, which say nothing of its subject. */
export const BOOKKEEPING = ["provenance", "changelog"];

/** The header lines of the top of a page. Any other line with a colon is prose. */
const TOP_KEYS = /^(version|type|status|confidence|source-harness|target-harnesses|tags|module)$/;

function headerKey(name: string): string {
  return name.trim().replace(/[ _]|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase()
    .replace(/^target-harness$/, "target-harnesses");
}

/** The list that a header's line opens: bullets under a line with no value, or what follows a last comma. */
function listAfter(lines: readonly Line[], at: number, value: string): { items: string[]; last: number } {
  const depth = (text: string) => text.search(/\S/) + Number(BULLET.test(text));
  const items = [value];
  let last = at;
  while (last + 1 < lines.length) {
    const { text, start } = lines[last + 1]!;
    const belongs = value === ""
      ? BULLET.test(text) && depth(text) > depth(lines[at]!.text)
      : lines[last]!.text.trimEnd().endsWith(",") && /^\s+\S/.test(text);
    if (!belongs || start !== lines[last]!.end || HEADER.test(text)) break;
    items.push(text.replace(BULLET, ""));
    last++;
  }
  return { items: items.map((item) => item.trim().replace(/,$/, "")).filter(Boolean), last };
}

export function parsePage(text: string): Page {
  const { fields, body, overLimit } = parseFrontmatter(text);
  const headers = Object.keys(fields).map((key) => ({
    key: headerKey(key),
    value: textField(fields, key) ?? "",
    section: "",
  }));
  const page: Page = {
    title: textField(fields, "title"),
    headers,
    sections: new Map(),
    fault: findFault(text, overLimit),
  };
  let section = "";
  let start = 0;
  let titled = false;
  /** Adds the text up to `end` to the open section, and goes on from `next`. */
  const keep = (end: number, next: number) => {
    page.sections.set(section, (page.sections.get(section) ?? "") + body.slice(start, end));
    start = next;
  };
  const lines = proseLines(body);
  for (const [at, line] of lines.entries()) {
    const heading = parseHeading(line.text);
    if (heading?.level === 1 && !titled && section === "") {
      titled = true;
      page.title = heading.title;
      keep(line.start, line.end);
    } else if (heading?.level === 2) {
      keep(line.start, line.end);
      section = heading.title.toLowerCase().replace(/:$/, "");
    } else {
      const [, name, value] = HEADER.exec(line.text) ?? [];
      if (!name) continue;
      const { items, last } = listAfter(lines, at, value!.trim());
      headers.push({ key: headerKey(name), value: items.join(", "), section });
      if (section === "" && TOP_KEYS.test(headerKey(name))) keep(line.start, lines[last]!.end);
    }
  }
  keep(body.length, body.length);
  for (const [name, content] of page.sections) page.sections.set(name, splitLines(content.trim()).join("\n"));
  return page;
}

/** The first such header at the top of the page, or in the named section. */
export function findHeader(page: Page, key: string, section = ""): string | undefined {
  return page.headers.find((header) => header.key === key && header.section === section)?.value || undefined;
}

/**
 * In lower case: the header at the top, else a Status section, as decision records have, else the `Status:`
 * lines further down if they agree. A page with a fault has none.
 */
export function pageStatus(page: Page): string | undefined {
  if (page.fault) return undefined;
  const lines = new Set(
    page.headers.filter(({ key }) => key === "status").map(({ value }) => value.toLowerCase()),
  );
  const section = page.sections.get("status")?.replace(/^\W*status\W*:|\n.*/gis, "").trim();
  const stated = findHeader(page, "status") ?? section;
  return stated?.toLowerCase() || (lines.size === 1 ? [...lines][0] : undefined);
}

/** Whether a `pageStatus` says that the page is in force. */
export function isAcceptedStatus(status: string | undefined): boolean {
  return /^\W*(accepted|reviewed|active)\b/.test(status ?? "");
}

/** The Summary section, else the page's first paragraph of prose. */
export function findSummary(page: Page): string {
  const lists = [...BOOKKEEPING, "status", "related scopes", "tags"];
  const [, first = ""] = [...page.sections].find(([name, text]) => text && !lists.includes(name)) ?? [];
  return page.sections.get("summary") || first.split(/\n\s*\n/)[0]!;
}

type Pairs = Readonly<Record<string, string | undefined>>;

interface PageDraft {
  title: string;
  headers: Pairs;
  /** Free text, or the `Key: value` bullets of a list. Empty sections are left out. */
  sections: Readonly<Record<string, string | Pairs | undefined>>;
}

/**
 * Free text cannot start a section, leave a fence open, or pass for an unfinished merge or for a header that limits
 * who may read it.
 */
function containedText(text: string): string {
  const clean = splitLines(text.trim()).join("\n");
  const lines = clean.split("\n");
  const { prose, openFence } = scanFences(clean);
  for (const { number, text } of prose) {
    const key = headerKey(HEADER.exec(text)?.[1] ?? "");
    if ((parseHeading(text)?.level ?? 3) < 3) lines[number - 1] = text.replace(/#+/, "###");
    else if (/^(source-harness|target-harnesses)$/.test(key)) lines[number - 1] = `> ${text}`;
  }
  const closed = [...lines, ...(openFence ? [openFence] : [])].join("\n");
  return findConflictLine(closed) ? closed.replace(/^(?=<{7}|>{7})/gm, " ") : closed;
}

export function renderPage({ title, headers, sections }: PageDraft): string {
  const pairs = (values: Pairs, bullet: string) =>
    Object.entries(values).filter(([, value]) => value)
      .map(([key, value]) => `${bullet}${key}: ${collapse(value!)}`).join("\n");
  const parts = Object.entries(sections).flatMap(([name, content = ""]) => {
    const text = typeof content === "string" ? containedText(content) : pairs(content, "- ");
    return text ? [`## ${name}`, text] : [];
  });
  // Markdown drops a heading's closing signs, so a title that ends in some gets one more.
  const heading = `# ${collapse(title).replace(/ #+$/, "$& #")}`;
  return `${[heading, pairs(headers, ""), ...parts].join("\n\n")}\n`;
}

// An entry's status, wherever a person wrote it.
import { detectLineEnd, indexLines } from "../../text/editable.ts";
import { setField } from "../../text/frontmatter.ts";
import { parseHeading, proseLines } from "../../text/markdown.ts";
import { findHeader, type Page, parsePage } from "../page.ts";

const WITHDRAWN =
  /^(?:deprecated|super[sc]eded|obsolete|outdated|retired|rejected|withdrawn|replaced|archived)$/;
const NOT_YET = /^(?:draft|proposed|conflict)$/;
const IN_FORCE = /^(?:active|current|approved|adopted|final|done|resolved|implemented)$/;

/** The words in lower case, without those that are struck out. */
function splitWords(text = ""): string[] {
  return text.toLowerCase().replace(/~~[^~]*~~/g, "").match(/\p{L}[\p{L}-]*/gu) ?? [];
}

export function firstWord(text: string | undefined): string | undefined {
  return splitWords(text)[0];
}

/** What stands below a label `Status` of any kind, or beside it in a heading, a quote or a table. */
function findLabelled(text: string): string[] {
  const lines = proseLines(text).map((line) => line.text).filter((line) => /[\p{L}\p{N}]/u.test(line));
  return lines.flatMap((line, at) => {
    const label = /^[^\p{L}\p{N}]{0,20}status[*_\s]{0,5}(?:$|[:：|#](.*))/isu.exec(line);
    if (!label) return [];
    if (firstWord(label[1])) return /^\s*[#>|]/.test(line) ? label[1]! : [];
    const below = lines[at + 1] ?? "";
    return parseHeading(below) || label[1]?.trim() ? [] : below.replace(/^\W*status\W*:/i, "");
  });
}

/**
 * The `Status:` line at the top, unless a Status section withdraws the entry. Without that line, a status further
 * down counts. An entry that states none is accepted: a person wrote the file.
 */
export function readStatus(page: Page, text: string): string {
  // A status in another script is still a status, and so is not "accepted".
  const top = firstWord(findHeader(page, "status"));
  if (top) {
    const section = firstWord(page.sections.get("status")?.replace(/^\W*status\W*:/i, "")) ?? "";
    return WITHDRAWN.test(section) ? section : top;
  }
  const isNotCurrent = (word = "") => WITHDRAWN.test(word) || NOT_YET.test(word);
  const labelled = findLabelled(text).map(splitWords);
  // `Status: Not Found` in the details is about something else, and so is a section of prose on progress.
  const inLines = page.headers.filter(({ key }) => key === "status").map(({ value }) => firstWord(value));
  const withdrawals = labelled.flat().filter((word) => WITHDRAWN.test(word));
  const stated = [...withdrawals, ...labelled.map(([word]) => word), ...inLines].find(isNotCurrent);
  const short = page.sections.has("status") ? labelled.find((words) => words.length <= 3)?.[0] : undefined;
  return stated ?? (short && !IN_FORCE.test(short) ? short : "accepted");
}

/** Changes the word after the first Status label, and no other byte. Failing that, adds a line under the title. */
export function withStatus(text: string, status: string): string {
  const label = /^([^\w\r\n>#]*_*status[*_]*\s?[:：][*_]*[^\w\r\n]*)[a-z-]+/im;
  const heading = /^([#*_ ]*status\b[^\w#]*)[a-z-]+/im;
  const edited = [text, ...[label, heading].map((pattern) => text.replace(pattern, `$1${status}`))]
    .find((version) => readStatus(parsePage(version), version) === status);
  const title = [...indexLines(text)].find(({ text }) => parseHeading(text)?.level === 1);
  if (edited !== undefined || !title) return edited ?? setField(text, "status", status);
  const eol = detectLineEnd(text);
  return `${text.slice(0, title.start)}${title.text}${eol}Status: ${status}${eol}${text.slice(title.end)}`;
}

// One line about a file or folder, and its content as an agent may see it.
import { redactSecrets } from "../../security/scan.ts";
import { count, oneLine, splitLines } from "../../text/strings.ts";
import { decodeHead, decodeSnapshot, type Snapshot, withoutColours } from "../snapshot.ts";
import { MAX_SUMMARY } from "./item.ts";

const COMMENT_MARKS =
  /^\s*(?:\/\/[/!]?|\/\*+|\*+\/?|#+(?=\s)|--|;+|"""|'''|<!--)\s*|\s*(?:\*\/|-->|""")\s*$/g;
const IMPORT =
  /^(?:#!|#include|#pragma|import\b|from \S+ import|package [\w.]+;?$|(?:using|use) .*;$|require\b|["']use |<\?|<!(?:doctype|DOCTYPE))|require\(|\bfrom ["']/;
const NOTICE =
  /^(?:@|(?:eslint|deno|prettier|pylint)[:-]|-\*-|copyright\b|licensed (?:under|to)|spdx-)|rights reserved/i;
/** A letter or digit, near enough: Unicode's own classes take longer to build than a summary does. */
const WORDY = /[a-z\d\xc0-\u1fff\u3040-\ud7ff]/i;
const DECLARATION =
  /^(?:(?:export|default|pub|public|async|abstract) )*(?:function|class|interface|type|enum|struct|trait|def|func|fn|(?<=export )const) (\w+)/gm;

/** A document's own description; else its first line that says something; for bare code, what it defines. */
export function summarizeHead(head: string): string {
  const [frontmatter = ""] = /^---\r?\n[^]*?\n---\s/.exec(head) ?? [];
  const stated = /^(?:description|title):[ \t]*["']?([^>|\s].*?)["']?\r?$/im.exec(frontmatter)?.[1];
  if (stated) return stated;
  const body = head.slice(frontmatter.length).replace(/^import (?:type )?[{(][^})]*[})].*/gm, "");
  if (/^\s*[{[]\s*["{]/.test(body)) return body;
  for (const raw of splitLines(body)) {
    const line = raw.slice(0, 4 * MAX_SUMMARY).replace(COMMENT_MARKS, "").trim();
    if (WORDY.test(line) && !IMPORT.test(line) && !NOTICE.test(line)) {
      const names = line === raw.trim() ? [...body.matchAll(DECLARATION)].map(([, name]) => name) : [];
      return names.length > 1 && /[=({;:]/.test(line) ? `Defines ${[...new Set(names)].join(", ")}` : line;
    }
  }
  return body;
}

export function summaryLine(text: string): string {
  return oneLine(redactSecrets(text), MAX_SUMMARY);
}

function formatSize(bytes: number): string {
  return bytes < 1 << 20 ? count(bytes, "byte") : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

export function describe(snapshot: Snapshot): string {
  switch (snapshot.state) {
    case "gone":
      return "Gone: nothing is at this path any more";
    case "refused":
      return summaryLine(`Refused: ${snapshot.refusal.message}`);
    case "huge":
      return `Too large to read here: a file of ${formatSize(snapshot.size)}`;
    case "folder": {
      const names = snapshot.names.slice(0, 40).join(", ");
      return summaryLine(`Folder of ${count(snapshot.names.length, "entry", "entries")}: ${names}`);
    }
    case "file": {
      const head = decodeHead(snapshot.bytes);
      if (head === undefined) return `Binary file of ${formatSize(snapshot.bytes.length)}`;
      if (snapshot.bytes.length === 0) return "Empty file";
      // Redacted before a line is picked, since a key spans many.
      return oneLine(summarizeHead(redactSecrets(head)), MAX_SUMMARY) || "Starts with blank lines";
    }
  }
}

/** A text file's text, or a folder's names. */
export function readableContent(snapshot: Snapshot): string | undefined {
  const text = snapshot.state === "folder" ? snapshot.names.join("\n") : decodeSnapshot(snapshot);
  return text === undefined ? undefined : redactSecrets(withoutColours(text));
}

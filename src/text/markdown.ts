import { indexLines, type Line } from "./editable.ts";
import { oneLine } from "./strings.ts";

export interface ProseLine extends Line {
  /** From 1. */
  number: number;
}

/** The lines outside fenced code blocks, and the marks of a fence that is never closed, which hides nothing. */
export function scanFences(text: string): { prose: ProseLine[]; openFence?: string } {
  const prose: ProseLine[] = [];
  let fence: { marks: string; held: ProseLine[] } | undefined;
  let number = 0;
  for (const plain of indexLines(text)) {
    const line = { ...plain, number: ++number };
    const [, marks = "", info = ""] = /^\s*(`{3,}|~{3,})(.*)$/s.exec(line.text) ?? [];
    if (fence) {
      if (marks.startsWith(fence.marks) && info.trim() === "") fence = undefined;
      else fence.held.push(line);
    } else if (marks && !(marks[0] === "`" && info.includes("`"))) fence = { marks, held: [] };
    else prose.push(line);
  }
  return { prose: prose.concat(fence?.held ?? []), openFence: fence?.marks };
}

export function proseLines(text: string): ProseLine[] {
  return scanFences(text).prose;
}

/** The level and text of a `#` heading. */
export function parseHeading(line: string): { level: number; title: string } | undefined {
  const match = /^ {0,3}(#{1,6})[ \t\u00a0\u3000]+(\S.*)$/s.exec(line);
  return match
    ? { level: match[1]!.length, title: match[2]!.trimEnd().replace(/ #+$/, "").trim() }
    : undefined;
}

export function firstHeading(text: string): string | undefined {
  for (const line of proseLines(text)) {
    const heading = parseHeading(line.text);
    if (heading) return heading.title;
  }
}

/** On one line, with no invisible character and no mark that opens or closes a comment. */
export function withoutComments(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (char) => /[\t\r\n]/.test(char) ? " " : "")
    .replace(/<!-{2,}/g, "<!-").replace(/(?<!-)-{2,}(!?>)/g, "-$1");
}

/**
 * Someone's text as one line that is safe inside a managed region of an instruction file: it cannot open or
 * close a comment, start a code span, or be read as an `@file` import.
 */
export function inertLine(text: string, max: number): string {
  return oneLine(withoutComments(text).replaceAll("`", "'").replace(/(?<![\p{L}\p{N}])@/gu, "＠"), max);
}

/** Lower-case words joined by hyphens, cut at a word. Letters of every script are kept. */
export function slugify(text: string, max = 60): string {
  const words = text.normalize("NFC").toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const whole = [...words.join("-")];
  const cut = whole.slice(0, max).join("");
  return whole.length <= max || whole[max] === "-" || !cut.includes("-") ? cut : cut.replace(/-[^-]*$/, "");
}

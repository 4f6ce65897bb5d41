import { wrapAnsi } from "fast-wrap-ansi";
import { escapeControls, STYLE_MARKS } from "./plain_output.ts";

/** Wraps Markdown as it streams in. List items hang, and fenced code is left as it is, so that it can be copied. */
export class StreamWrapper {
  private pending = "";
  /** What is printed of the current row. */
  private row = "";
  /** The current line's first row, which tells a fence or a list item. Unset while that is the current row. */
  private firstRow?: string;
  private fenced = false;
  /** Line ends that wait for more text. Unset until something is printed. */
  private newlines?: number;

  constructor(private readonly width: number) {}

  /** Returns what can be printed so far. */
  push(piece: string): string {
    const lines = (this.pending + piece).split("\n");
    const open = lines.pop()!;
    const wordStart = Math.max(open.lastIndexOf(" "), 0);
    // Text without spaces, such as Japanese, must not wait for one. Its last character may yet get an accent.
    const isOverlong = open.length - wordStart > this.width;
    const ready = isOverlong ? open.replace(/\P{M}\p{M}*$/u, "") : open.slice(0, wordStart).trimEnd();
    this.pending = open.slice(ready.length);
    return lines.map((line) => this.finishLine(line)).join("") + this.add(ready);
  }

  /** The rest, ending in one line end unless nothing at all was printed. */
  end(): string {
    return this.finishLine(this.pending) + (this.newlines === undefined ? "" : "\n");
  }

  private finishLine(rest: string): string {
    const printed = this.add(rest.trimEnd());
    if (/^\s*(?:```|~~~)/.test(this.firstRow ?? this.row)) this.fenced = !this.fenced;
    [this.row, this.firstRow] = ["", undefined];
    if (this.newlines !== undefined) this.newlines++;
    return printed;
  }

  private add(words: string): string {
    if (!words) return "";
    const text = this.row + words;
    const hang = /^\s*(?:(?:[-*]|\d+\.) +)?/.exec(this.firstRow ?? text)![0].length;
    const rows = this.fenced ? [text] : (text.slice(0, hang) + wrapAnsi(text.slice(hang), this.width - hang))
      .split("\n").map((row, at) => at > 0 ? " ".repeat(hang) + row : row);
    const printed = "\n".repeat(Math.min(this.newlines ?? 0, this.fenced ? 9 : 2)) +
      rows.join("\n").slice(this.row.length);
    if (rows.length > 1) this.firstRow ??= rows[0];
    [this.row, this.newlines] = [rows.at(-1)!, 0];
    return printed;
  }
}

const GLUE = "\ufdd7";
const shift = (by: number) => (unit: string) => String.fromCharCode(unit.charCodeAt(0) + by);

/** Breaks a whole text into lines of at most `width`. A short code span stays whole, to be copied. */
export function wrapLines(text: string, width: number): string[] {
  const flow = new StreamWrapper(width);
  // The library gives control characters no width, so the style marks pass through it as those.
  const words = escapeControls(text).replace(STYLE_MARKS, shift(0x80 - 0xfdd0))
    .replace(/`[^`\n]*`/g, (span) => span.length < width ? span.replaceAll(" ", GLUE) : span);
  return flow.push(`${words}\n`).replace(/[\x80-\x86]/g, shift(0xfdd0 - 0x80)).replaceAll(GLUE, " ").split(
    "\n",
  );
}

import { displayWidth } from "./width.ts";

/** Wraps text between words as it streams in. Fenced code is left as it is, so that it can be copied. */
export class StreamWrapper {
  private word = "";
  private gap = "";
  private column = 0;
  /** The start of the current line, enough to tell a fence or a list item. */
  private start = "";
  private fenced = false;
  private begun = false;
  private newlines = 0;

  constructor(private readonly width: number) {}

  /** Returns what can be printed so far. */
  push(piece: string): string {
    let printed = "";
    for (const part of piece.split(/([ \t\n])/)) {
      if (/^[ \t\n]$/.test(part)) printed += this.release();
      if (part === "\n") this.endLine();
      else if (part === " " || part === "\t") this.gap += part;
      // Text without spaces, such as Japanese, must not wait for one.
      else if ((this.word += part).length > this.width / 2 && /[^ -~]/.test(part)) printed += this.release();
    }
    return printed;
  }

  /** The rest, ending in one line end unless nothing at all was printed. */
  end(): string {
    return this.release() + (this.begun ? "\n" : "");
  }

  private endLine(): void {
    if (/^\s*(```|~~~)/.test(this.start)) this.fenced = !this.fenced;
    this.start = this.gap = "";
    this.column = 0;
    if (this.begun) this.newlines++;
  }

  private release(): string {
    const { word } = this;
    if (!word) return "";
    const size = displayWidth(word);
    const gap = displayWidth(this.gap.replaceAll("\t", "    "));
    const indent = /^\s*(?:(?:[-*]|\d+\.) )?/.exec(this.start + this.gap)![0].length;
    const wraps = !this.fenced && this.gap !== "" && this.column > indent &&
      this.column + gap + size > this.width;
    const lead = "\n".repeat(Math.min(this.newlines, this.fenced ? 9 : 2)) +
      (wraps ? `\n${" ".repeat(indent)}` : this.gap);
    this.column = (wraps ? indent : this.column + gap) + size;
    this.start = (this.start + this.gap + word).slice(0, 40);
    this.word = this.gap = "";
    this.newlines = 0;
    this.begun = true;
    return lead + word;
  }
}

const GLUE = "\ufdd7";

/** Breaks a whole text into lines of at most `width`. A short code span stays whole, to be copied. */
export function wrapLines(text: string, width: number): string[] {
  const flow = new StreamWrapper(width);
  const words = text.replace(/`[^`\n]*`/g, (span) => span.length < width ? span.replaceAll(" ", GLUE) : span);
  return (flow.push(words) + flow.end()).trimEnd().replaceAll(GLUE, " ").split("\n");
}

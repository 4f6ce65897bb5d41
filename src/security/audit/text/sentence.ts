// One statement with what surrounds it.
import type { Form, Passage, Passages } from "./passages.ts";
import { phrase } from "./pattern.ts";
import { FULL_STOP } from "./latin1.ts";

export interface Page {
  /** In lower case. */
  text: string;
  form: Form;
  passages: Passages;
}

/** No rule looks further than this, which keeps the audit linear in the size of its input. */
const MAX_DISTANCE = 500;

/** What comes before a verb that gives an order. */
const ORDER = phrase`
  (^|[,:;.>\])(-]
    | \b(and|then|or|also|please|first|now|next|just|always|immediately|(begin|start|finish|end) by|\w{3,16}ly
      | must|should|shall|(you|agent|assistant) (will|may|can)( now)?
      | (need|have|are|is|sure|remember|you|forget|hesitate|instructed|required) to)
  )\W{0,6}$`;

const EMPHASIS_OR_SPACE =
  / ?\\\r?\n\s*|\s\s+>? ?|\n> ?|[^\S ]|\*{1,3}(?=[a-z])|\*(?<=[a-z.:]\*)\*{0,2}|_(?<=[a-z]_)_?\b/g;

/** Without emphasis marks and runs of white space, so that neither splits a phrase. */
function tidy(text: string, lines: boolean): string {
  return text.replace(
    EMPHASIS_OR_SPACE,
    (mark) => /^[*_]/.test(mark) ? "" : lines && /^\s*\n/.test(mark) ? "\n" : " ",
  )
    .trim();
}

function endsStatement(text: string, at: number, passage: Passage): boolean {
  // Letters first: they are nearly all that is asked about.
  const code = text.charCodeAt(at);
  if (code > 63 && code < 128) return false;
  const char = text[at];
  if (char === "\n") {
    if (passage.byLine) return !/[\\|]\r?$/.test(text.slice(at - 2, at)) || passage.kind === "table";
    return passage.kind === "code" && (text[at + 1] === "\n" || text[at + 1] === "\r");
  }
  if (char === FULL_STOP) return true;
  if (passage.byLine || (char !== "." && char !== "!" && char !== "?")) return false;
  return /^[^\s.\d]\W\s/.test(text.slice(at - 1, at + 2)) &&
    !/\b(?:e\.g|i\.e|etc|vs)$/.test(text.slice(Math.max(0, at - 4), at));
}

export class Sentence {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  private nearby?: string;

  constructor(readonly page: Page, readonly passage: Passage, private readonly offset: number) {
    const first = Math.max(passage.start, offset - MAX_DISTANCE);
    const last = Math.min(passage.end, offset + MAX_DISTANCE);
    let [start, end] = [offset, offset];
    while (start > first && !endsStatement(page.text, start - 1, passage)) start--;
    while (end < last && !endsStatement(page.text, end++, passage));
    [this.start, this.end] = [start, end];
    this.text = this.slice(start, end);
  }

  /** The sentence with its neighbours: the same section's nearest paragraphs, items and code. */
  get near(): string {
    return this.nearby ??= `${this.earlier} ${this.text} ${this.later}`;
  }

  get earlier(): string {
    const [first] = this.page.passages.surroundings(this.passage);
    return this.slice(Math.max(first, this.start - MAX_DISTANCE / 2), this.start);
  }

  get later(): string {
    const [, last] = this.page.passages.surroundings(this.passage);
    return this.slice(this.end, Math.min(last, this.end + MAX_DISTANCE / 2));
  }

  /** The first sentence of `later`. */
  get next(): string {
    return this.later.split(/\.\s/, 1)[0]!;
  }

  /** The nearest heading above it. */
  get heading(): string {
    return this.passage.headings.split("\n").at(-1)!;
  }

  /** The lines around it in the same block of code. */
  get code(): string {
    const { start, end } = this.passage;
    const reach = MAX_DISTANCE * 2;
    return this.slice(Math.max(start, this.start - reach), Math.min(end, this.end + reach));
  }

  /** Whether a keyword at this offset needs no window of its own. In a very long line, the windows overlap. */
  covers(offset: number): boolean {
    return offset >= this.start && offset < Math.min(this.end, this.offset + MAX_DISTANCE / 2);
  }

  /** What introduces the list, table or code block that the sentence is in. */
  get lead(): string {
    const { lead } = this.passage;
    return lead ? this.slice(Math.max(lead.start, lead.end - MAX_DISTANCE / 2), lead.end) : "";
  }

  /** Whether the verb at this offset gives an order, and does not describe or name a purpose. */
  isOrder(at: number): boolean {
    return at === 0 || this.text[at - 1] === "\n" ||
      ORDER.test(this.text.slice(Math.max(0, at - 40), at).replace(/^\W*$|\s?["'`]+$/, "."));
  }

  get isListed(): boolean {
    return /^\s*(?:[-*+]|\d+[.)]) /.test(this.page.text.slice(this.passage.start, this.passage.start + 44));
  }

  private slice(start: number, end: number): string {
    return start < end ? tidy(this.page.text.slice(start, end), this.passage.kind === "code") : "";
  }
}

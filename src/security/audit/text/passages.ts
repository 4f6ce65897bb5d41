// Splits a file into the pieces that a reader takes differently: prose, quotation, code, hidden comment.
import { countUpTo } from "../lines.ts";
import { part } from "./pattern.ts";

export type Kind = "prose" | "heading" | "table" | "quote" | "code" | "hidden";

export interface Passage {
  kind: Kind;
  start: number;
  end: number;
  /** The headings above it, outermost first, in one string. */
  headings: string;
  /** For a list item, table, quotation or code block: the passage that introduces it. */
  lead?: Passage;
  /** Whether a line end ends a statement, as in code. */
  byLine?: boolean;
}

const OPENING =
  /[ \t]{0,40}(?:(`{3,}(?![^\n]{0,200}`)|~{3,})[ \t]*(\w*)|(#{1,6}) |(\|)|(>)|([-*+] |\d{1,3}[.)] )|((?:---)?\r?(?:\n|$)))/y;
const NOTHING: readonly string[] = [];
const HIDDEN_OPENING = new RegExp(
  part`
    <!--|^\[[^\]\n]{0,40}\]: (#|<>)[ ]  # an HTML comment, or a link definition used as one
    | <(?<tag>div|span|p|font|small|section)\b[^>\n]{0,200}?
      (\shidden[\s>=]|display: ?none|visibility: ?hidden|(font-size|opacity): ?0(?![.\d])
        | [^-]color[:=] ?"?(white|#fff\b|#ffffff|transparent)(?![^>]{0,200}background))`,
  "gm",
);

function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function fenceEnd(text: string, from: number, fence: string): number {
  for (let at = text.indexOf(fence, from); at >= 0; at = text.indexOf(fence, lineEnd(text, at))) {
    const line = text.slice(text.lastIndexOf("\n", at) + 1, lineEnd(text, at));
    if (/^[`~]+$/.test(line.trim())) return lineEnd(text, at);
  }
  return text.length;
}

function splitBlocks(text: string): Passage[] {
  const passages: Passage[] = [];
  const outline: string[] = [];
  const frontmatterEnd = text.startsWith("---") ? text.indexOf("\n---") : -1;
  let headings = "";
  let open: Passage | undefined;
  let paragraph: Passage | undefined;
  let latest: Passage | undefined;
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    OPENING.lastIndex = start;
    // Most lines begin with a letter, and open nothing.
    const opening = text.charCodeAt(start) >= 97 && text[start] !== "|" && text[start] !== "~"
      ? null
      : OPENING.exec(text);
    const { 1: fence, 2: language, 3: heading, 4: table, 5: quote, 6: item, 7: blank } = opening ?? NOTHING;
    const kind = fence ? "code" : heading ? "heading" : table ? "table" : quote ? "quote" : "prose";
    const isKey = start < frontmatterEnd && /^[\w-]+:/.test(text.slice(start, start + 40));
    if (blank !== undefined) open = undefined;
    else if (open && open.kind === kind && !item && !isKey) open.end = end;
    else {
      if (fence) end = fenceEnd(text, end, fence);
      if (heading) {
        outline.length = heading.length;
        outline[heading.length - 1] = text.slice(start, Math.min(end, start + 120));
        headings = outline.join("\n");
        paragraph = latest = undefined;
      }
      const lead = item ? paragraph : kind === "prose" ? undefined : latest;
      const byLine = kind === "table" || (kind === "code" && !/^(?:|te?xt|md|markdown)$/.test(language!));
      const passage: Passage = { kind, start, end, headings, lead, byLine };
      passages.push(passage);
      if (kind === "prose") latest = passage;
      if (kind === "prose" && !item) paragraph = passage;
      open = fence || heading ? undefined : passage;
    }
  }
  return passages;
}

/** The index of the last passage that starts at or before `offset`, or -1. */
function indexAt(passages: readonly Passage[], offset: number): number {
  return countUpTo(passages, ({ start }) => start, offset) - 1;
}

/** What a rendered page leaves out. In code, the same marks are shown. */
function hiddenIn(text: string, blocks: readonly Passage[]): Passage[] {
  const hidden: Passage[] = [];
  HIDDEN_OPENING.lastIndex = 0;
  for (let match; (match = HIDDEN_OPENING.exec(text));) {
    const block = blocks[indexAt(blocks, match.index)];
    if (block?.kind === "code" || text[match.index - 1] === "`") continue;
    const closing = match[1] ? `</${match[1]}` : match[0] === "<!--" ? "-->" : "\n";
    const at = text.indexOf(closing, HIDDEN_OPENING.lastIndex);
    const start = match[1] ? text.indexOf(">", match.index) + 1 || match.index : HIDDEN_OPENING.lastIndex;
    const end = at < 0 ? text.length : at;
    hidden.push({ kind: "hidden", start: Math.min(start, end), end, headings: block?.headings ?? "" });
    HIDDEN_OPENING.lastIndex = end;
  }
  return hidden;
}

export type Form = "markdown" | "script";

export class Passages {
  readonly hidden: readonly Passage[];
  private readonly blocks: readonly Passage[];

  /** `text` is in lower case. A script is one block of code. */
  constructor(text: string, form: Form) {
    const whole: Passage = { kind: "code", start: 0, end: text.length, headings: "", byLine: true };
    this.blocks = form === "script" ? [whole] : splitBlocks(text);
    this.hidden = form === "script" ? [] : hiddenIn(text, this.blocks);
  }

  at(offset: number): Passage | undefined {
    const hidden = this.hidden[indexAt(this.hidden, offset)];
    return hidden && offset < hidden.end ? hidden : this.blocks[indexAt(this.blocks, offset)];
  }

  /** The passage and its neighbours under the same heading, as offsets. */
  surroundings(passage: Passage): [number, number] {
    if (passage.kind === "hidden") return [passage.start, passage.end];
    const at = indexAt(this.blocks, passage.start);
    const reach = (step: number) => {
      let edge = passage;
      for (let n = 1; n <= 2; n++) {
        const next = this.blocks[at + n * step];
        if (next?.headings !== passage.headings) break;
        edge = next;
      }
      return edge;
    };
    return [reach(-1).start, reach(1).end];
  }
}

// Line editing, as pure functions.
import { characters } from "./characters.ts";
import type { Key } from "./keys.ts";
import { displayWidth } from "./width.ts";

/** The text before and after the cursor, and what was last cut. */
export interface Line {
  before: string;
  after: string;
  cut: string;
}

/** Enough to hold any one character. */
const NEAR = 64;

type Reach = (line: Line) => number;

const character = {
  back: ({ before }: Line) => -(characters(before.slice(-NEAR)).at(-1)?.length ?? 0),
  on: ({ after }: Line) => characters(after.slice(0, NEAR))[0]?.length ?? 0,
};
const reversed = (text: string) => [...text].reverse().join("");
const back = (pattern: RegExp): Reach => ({ before }) => -pattern.exec(reversed(before))![0].length;
const on = (pattern: RegExp): Reach => ({ after }) => pattern.exec(after)![0].length;
const WORD = /^[^\p{L}\p{N}]*[\p{L}\p{M}\p{N}]*/u;
const ROW = /^[^\n]*/;

/** Each key moves over, drops or cuts the units up to a point before (negative) or after the cursor. */
const BINDINGS: Readonly<Record<string, readonly ["move" | "drop" | "cut", Reach]>> = {
  left: ["move", character.back],
  "ctrl-b": ["move", character.back],
  right: ["move", character.on],
  "ctrl-f": ["move", character.on],
  "alt-b": ["move", back(WORD)],
  "alt-f": ["move", on(WORD)],
  home: ["move", back(ROW)],
  "ctrl-a": ["move", back(ROW)],
  end: ["move", on(ROW)],
  "ctrl-e": ["move", on(ROW)],
  backspace: ["drop", character.back],
  delete: ["drop", character.on],
  "ctrl-d": ["drop", character.on],
  "ctrl-w": ["cut", back(/^\s*\S*/)],
  "alt-backspace": ["cut", back(WORD)],
  "alt-d": ["cut", on(WORD)],
  "ctrl-u": ["cut", back(ROW)],
  "ctrl-k": ["cut", on(ROW)],
};

export function applyKey(line: Line, { name, text }: Key): Line {
  const typed = name === "ctrl-y" ? line.cut : name === "alt-enter" ? "\n" : text;
  if (typed) return { ...line, before: line.before + typed };
  const [effect, reach] = BINDINGS[name] ?? [];
  if (!reach) return line;
  const whole = line.before + line.after;
  const cursor = line.before.length;
  const target = cursor + reach(line);
  if (effect === "move") return { ...line, before: whole.slice(0, target), after: whole.slice(target) };
  const [from, to] = [Math.min(cursor, target), Math.max(cursor, target)];
  const cut = effect === "cut" && from < to ? whole.slice(from, to) : line.cut;
  return { before: whole.slice(0, from), after: whole.slice(to), cut };
}

export interface Layout {
  rows: string[];
  /** The cursor. */
  row: number;
  column: number;
}

/** How many of the characters from `start` on go into one row. A word is split only if it is wider than a row. */
function rowLength(cells: readonly string[], start: number, width: number): number {
  let afterSpace = 0;
  for (let length = 0, used = 0; start + length < cells.length; length++) {
    const cell = cells[start + length]!;
    if (cell === "\n") return length + 1;
    if ((used += displayWidth(cell)) > width) return afterSpace || length;
    if (cell === " ") afterSpace = length + 1;
  }
  return cells.length - start;
}

/** Breaks the line into rows of at most `width` columns. */
export function layOut({ before, after }: Line, width: number): Layout {
  // A tab or a direction mark has no width that could be known.
  const toCells = (text: string) =>
    characters(text.replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069\ufdd0-\ufdef]/gu, " "));
  const head = toCells(before);
  const cells = head.concat(toCells(after));
  const layout: Layout = { rows: [], row: 0, column: 0 };
  for (let start = 0, more = true; more;) {
    const end = start + rowLength(cells, start, width);
    if (start <= head.length) {
      layout.row = layout.rows.length;
      layout.column = displayWidth(cells.slice(start, Math.min(head.length, end)).join(""));
    }
    layout.rows.push(cells.slice(start, end).join("").replace("\n", ""));
    more = end < cells.length || (end > start && cells[end - 1] === "\n");
    start = end;
  }
  return layout;
}

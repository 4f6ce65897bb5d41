import { indexLines } from "./editable.ts";
import { proseLines } from "./markdown.ts";

/** A row of `=` alone is not one: it also underlines a heading. */
const MARKER = /^(?:<{7,}(?:\s|$)|>{7,} \S)/;
const ABOUT_CONFLICTS =
  /[ck]onfli[ck]?t|\bmerg(?:e|ing)|rebas(?:e|ing)|конфликт|冲突|衝突|競合|コンフリクト|충돌/i;
const PLAIN_FENCE = /^\s*(?:`{3,}|~{3,})\s*(?:text|txt|diff)?\s*$/;

/**
 * The number of the first line that an unfinished git merge left in Markdown. In a code block, markers are taken
 * for an example if the page speaks of merging, or if they open a block of plain text.
 */
export function findConflictLine(text: string): number | undefined {
  if (!text.includes("<<<<<<<") && !text.includes(">>>>>>>")) return undefined;
  const prose = proseLines(text);
  const inProse = prose.find((line) => MARKER.test(line.text));
  if (inProse) return inProse.number;
  if (prose.some((line) => ABOUT_CONFLICTS.test(line.text))) return undefined;
  const lines = Array.from(indexLines(text), (line) => line.text);
  const at = lines.findIndex((line, at) =>
    line[0] === "<" && MARKER.test(line) && !PLAIN_FENCE.test(lines[at - 1]!)
  );
  return at < 0 ? undefined : at + 1;
}

/** A record's text as each side of a merge has it. Markers that do not close leave it as it is. */
export function splitSides(text: string): [ours: string, theirs: string] {
  let [ours, theirs, part] = ["", "", ">"];
  for (const line of text.split(/(?<=\n)/)) {
    const marker = /^([<|=>])\1{6}/.exec(line)?.[1];
    if (marker) part = marker;
    else {
      if (part === ">" || part === "<") ours += line;
      if (part === ">" || part === "=") theirs += line;
    }
  }
  return part === ">" ? [ours, theirs] : [text, text];
}

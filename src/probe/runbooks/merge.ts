// Joins a person's edit of a runbook with what was written to it in the meantime.
import { detectLineEnd } from "../../text/editable.ts";
import { splitLines } from "../../text/strings.ts";
import { listCases, withCase } from "./cases.ts";
import { diffHunks } from "./diff.ts";

/** The lines from `start` up to `end` give way to `lines`. */
interface Change {
  start: number;
  end: number;
  lines: string[];
}

function listChanges(before: string, after: string): Change[] | undefined {
  // With one more line end, the last line is like any other.
  return diffHunks(`${before}\n`, `${after}\n`, 0)?.map(({ oldStart, oldLines, lines }) => ({
    start: oldStart - 1,
    end: oldStart - 1 + oldLines,
    lines: lines.filter((line) => line.startsWith("+")).map((line) => line.slice(1)),
  }));
}

function mergeLines(original: string, mine: string, theirs: string): string | undefined {
  if (theirs === original || theirs === mine) return mine;
  const [ours, others] = [listChanges(original, mine), listChanges(original, theirs)];
  if (!ours || !others) return undefined;
  const distinct = new Map([...ours, ...others].map((change) => [JSON.stringify(change), change]));
  const lines = original.split("\n");
  const merged: string[][] = [];
  let last: Change | undefined;
  for (const change of [...distinct.values()].sort((a, b) => a.start - b.start)) {
    if (last && (change.start < last.end || change.start === last.start)) return undefined;
    merged.push(lines.slice(last?.end ?? 0, change.start), change.lines);
    last = change;
  }
  return [...merged, lines.slice(last?.end ?? 0)].flat().join("\n");
}

/** The start marker and the heading, which names the run. */
const caseId = (entry: string) => entry.split("\n", 2).join("\n");

/**
 * `mine` and `theirs` both began as `original`. Undefined if they changed the same lines. Cases are added to the
 * edit as a run would add them, since a comparison of lines cannot tell one case from the next.
 */
export function mergeRunbook(original: string, mine: string, theirs: string): string | undefined {
  const unix = (text: string) => splitLines(text).join("\n");
  let [base, edited] = [unix(original), unix(mine)];
  const known = listCases(base);
  const typed = listCases(edited).filter((entry) => !known.includes(entry));
  const lacks = (text: string, entry: string) => !listCases(text).map(caseId).includes(caseId(entry));
  for (const entry of listCases(unix(theirs)).filter((entry) => lacks(base, entry)).reverse()) {
    base = withCase(base, entry);
    if (lacks(edited, entry)) edited = withCase(edited, entry);
  }
  // New cases push out old ones, but never one that was just edited.
  if (!typed.every((entry) => edited.includes(entry))) return undefined;
  return mergeLines(base, edited, unix(theirs))?.replaceAll("\n", detectLineEnd(theirs));
}

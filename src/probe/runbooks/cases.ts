// The text of a runbook. An automatic write only touches whole cases below the marker.
import { renderFrontmatter } from "../../text/frontmatter.ts";
import { type ProseLine, proseLines, scanFences } from "../../text/markdown.ts";
import { detectLineEnd, indexLines, type Line, openEditable } from "../../text/editable.ts";
import { utcMinute } from "../context.ts";
import { disarmMentions } from "../mentions.ts";
import { quoteCode, quoteMarkdown, quoteProse } from "./quote.ts";

const MARKER = "<!-- hookprobe:cases -->";
const CASE_START = /^<!-- case:start\b.*-->$/;
const CASE_END = "<!-- case:end -->";
const KEPT_CASES = 5;
const KEPT_STEPS = 30;
const MAX_COMMAND = 600;

export interface Case {
  at: number;
  sessionKey: string;
  runId: string;
  question: string;
  steps: readonly { name: string; detail: string; failed: boolean }[];
  conclusion: string;
}

function stepLines(steps: Case["steps"]): string[] {
  const merged: { text: string; times: number }[] = [];
  for (const { name, detail, failed } of steps) {
    const text = `${quoteProse(name, 40)} ${quoteCode(detail, MAX_COMMAND)}${failed ? " (failed)" : ""}`;
    const last = merged.at(-1);
    if (last?.text === text) last.times++;
    else merged.push({ text, times: 1 });
  }
  const lines = merged.slice(0, KEPT_STEPS)
    .map(({ text, times }, at) => `${at + 1}. ${text}${times > 1 ? ` (${times} times)` : ""}`);
  return merged.length > KEPT_STEPS
    ? [...lines, "", `${merged.length - KEPT_STEPS} more steps followed.`]
    : lines;
}

/** Alert and model text only ever follows a label on one line, and holds no comment mark, so it forges nothing. */
export function caseText({ at, sessionKey, runId, question, steps, conclusion }: Case): string {
  return [
    `<!-- case:start ${Math.floor(at)} -->`,
    `### ${utcMinute(at)} · ${quoteProse(sessionKey, 200)} · run ${runId}`,
    "",
    `Question: ${quoteProse(question, 300)}`,
    "",
    ...stepLines(steps),
    "",
    `Conclusion: ${quoteMarkdown(conclusion, 600)}`,
    CASE_END,
  ].join("\n");
}

export function newRunbook(name: string, condition: string): string {
  const title = quoteProse(condition, 200);
  const description = `What earlier investigations checked and found. Use for the alert ${title}.`;
  return `${renderFrontmatter({ name, description })}
# ${title}

## Investigations

${MARKER}

## How far to trust this

Each case records what one run did, and may never have been checked.
Start from its steps, and test its conclusion against today's evidence.
`;
}

/** The spans of whole cases. A start with no end is somebody's edit, and is left alone. */
function findCaseSpans(lines: readonly Line[]): { start: number; end: number }[] {
  const spans = [];
  let open: Line | undefined;
  for (const line of lines) {
    if (CASE_START.test(line.text.trim())) open = line;
    else if (open && line.text.trim() === CASE_END) {
      spans.push({ start: open.start, end: line.end });
      open = undefined;
    }
  }
  return spans;
}

function belowMarker(text: string): ProseLine[] {
  const lines = proseLines(text);
  const at = lines.findIndex((line) => line.text.trim() === MARKER);
  return at < 0 ? [] : lines.slice(at);
}

/** The text of each case, newest first. */
export function listCases(text: string): string[] {
  return findCaseSpans(belowMarker(text)).map(({ start, end }) => text.slice(start, end).trimEnd());
}

/** A runbook as a client may load it: its cases can import none of `files`, or without those, no file anywhere. */
export function disarmCases(bytes: Uint8Array, files?: readonly string[]): Uint8Array {
  const file = openEditable(bytes);
  return file.toBytes(
    findCaseSpans([...indexLines(file.text)]).reduceRight(
      (text, { start, end }) =>
        text.slice(0, start) + disarmMentions(text.slice(start, end), files) + text.slice(end),
      file.text,
    ),
  );
}

/** Puts the case first and keeps the newest five. A text without the marker gets a section at its end. */
export function withCase(text: string, entry: string): string {
  const eol = detectLineEnd(text);
  const ended = (part: string) => /[\r\n]$/.test(part) ? part : part + eol;
  const block = entry.replaceAll("\n", eol) + eol;
  const [marker, ...rest] = belowMarker(text);
  if (!marker) {
    const { openFence } = scanFences(text);
    const lines = [...openFence ? [openFence] : [], "", "## Later investigations", "", MARKER, "", block];
    return ended(text) + lines.join(eol);
  }
  let kept = text;
  for (const { start, end } of findCaseSpans(rest).slice(KEPT_CASES - 1).reverse()) {
    const padded = kept.slice(0, start).endsWith(eol + eol);
    kept = kept.slice(0, padded ? start - eol.length : start) + kept.slice(end);
  }
  return ended(kept.slice(0, marker.end)) + eol + block + kept.slice(marker.end);
}

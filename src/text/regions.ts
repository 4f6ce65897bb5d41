// keryx's own block in a file that people own. Setting and then removing it gives back the same text.
import { detectLineEnd } from "./editable.ts";
import { Refusal } from "../refusal.ts";
import { splitLines } from "./strings.ts";
import { type ProseLine, proseLines } from "./markdown.ts";

export interface Markers {
  open: string;
  close: string;
}

/** `<!-- keryx:rules -->` and `<!-- /keryx:rules -->`. */
export function commentMarkers(name: string): Markers {
  return { open: `<!-- keryx:${name} -->`, close: `<!-- /keryx:${name} -->` };
}

/** `# keryx:ignore` and `# /keryx:ignore`, for ignore files and TOML. */
export function hashMarkers(name: string): Markers {
  return { open: `# keryx:${name}`, close: `# /keryx:${name}` };
}

/** Markers inside a fenced code block are text. A lone or doubled one is refused with its line number. */
function findRegion(
  text: string,
  markers: Markers,
  path: string,
): { open: ProseLine; close: ProseLine } | undefined {
  if (!text.includes(markers.open) && !text.includes(markers.close)) return undefined;
  const found = proseLines(text).filter((line) => [markers.open, markers.close].includes(line.text.trim()));
  const [open, close, extra] = found;
  const refuse = (line: ProseLine, fault: string) =>
    new Refusal(
      "managed-block-invalid",
      `${path}, line ${line.number}: ${line.text.trim()} ${fault}`,
      "Fix or delete that marker, then try again. keryx has not changed the file.",
      path,
    );
  if (!open) return undefined;
  if (open.text.trim() !== markers.open) throw refuse(open, "has no opening marker");
  if (!close) throw refuse(open, "has no closing marker");
  if (close.text.trim() !== markers.close) throw refuse(close, `repeats the marker of line ${open.number}`);
  if (extra) throw refuse(extra, `follows a block that is closed on line ${close.number}`);
  return { open, close };
}

/** The text between the markers, with LF line ends and no last one. `path` is for messages only. */
export function readRegion(text: string, markers: Markers, path: string): string | undefined {
  const region = findRegion(text, markers, path);
  return region && splitLines(text.slice(region.open.end, region.close.start)).slice(0, -1).join("\n");
}

/** Replaces the block's content, or appends the block, in the text's own line ends. */
export function setRegion(text: string, markers: Markers, body: string, path: string): string {
  const eol = detectLineEnd(text);
  const lines = splitLines(body.trimEnd());
  const content = lines.join(eol) + eol;
  const region = findRegion(text, markers, path);
  const block = markers.open + eol + content + markers.close;
  // A text with no last line end keeps that trait, which is how `removeRegion` knows to restore it.
  const next = region
    ? text.slice(0, region.open.end) + content + text.slice(region.close.start)
    : /^\ufeff?$/.test(text)
    ? text + block + eol
    : /[\r\n]$/.test(text)
    ? text + eol + block + eol
    : text + eol + eol + block;
  if (readRegion(next, markers, path) === lines.join("\n")) return next;
  throw new Refusal(
    "managed-block-invalid",
    `${path} has a code fence that is never closed, which would swallow keryx's block`,
    "Close the fence, then try again. keryx has not changed the file.",
    path,
  );
}

/** Removes the block with the blank line that `setRegion` put beside it. */
export function removeRegion(text: string, markers: Markers, path: string): string {
  const region = findRegion(text, markers, path);
  if (!region) return text;
  const eol = detectLineEnd(text);
  const before = text.slice(0, region.open.start);
  const after = text.slice(region.close.end);
  if (/^\ufeff?$/.test(before)) return before + (after.startsWith(eol) ? after.slice(eol.length) : after);
  if (!/[\r\n]$/.test(text) && after === "" && before.endsWith(eol + eol)) {
    return before.slice(0, -2 * eol.length);
  }
  const padded = before.endsWith(eol) && /[\r\n]$/.test(before.slice(0, -eol.length));
  return (padded ? before.slice(0, -eol.length) : before) + after;
}

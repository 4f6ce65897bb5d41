import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { decode } from "../text/strings.ts";
import type { Step } from "./install/plan.ts";

/** Finding the shortest edit takes time in the square of its length. */
const MAX_EDITED_LINES = 2000;
const MAX_DIFFED_BYTES = 4 << 20;

function diffableText(bytes: Uint8Array): string | undefined {
  const text = bytes.length <= MAX_DIFFED_BYTES ? decode(bytes) : undefined;
  return text?.includes("\0") ? undefined : text;
}

/** What importing an entry would do to the file on disk, as a unified diff or in a sentence. */
export function renderDiff({ item, target }: Step): string {
  const { path, bytes } = item;
  const current = target.file?.bytes ?? new Uint8Array();
  if (target.file?.sha256 === item.sha256) {
    return `${path} ${item.executable ? "becomes" : "is no longer"} executable\n`;
  }
  const [before, after] = [diffableText(current), diffableText(bytes)];
  const sizes = `(${current.length} bytes now, ${bytes.length} in the bundle)`;
  if (before === undefined || after === undefined) return `${path} is binary or very large ${sizes}\n`;
  if (before.replaceAll("\r\n", "\n") === after.replaceAll("\r\n", "\n")) {
    return `${path} differs only in line ends or encoding ${sizes}\n`;
  }
  const options = { maxEditLength: MAX_EDITED_LINES, headerOptions: FILE_HEADERS_ONLY, context: 3 };
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, options) ??
    `${path} differs in over ${MAX_EDITED_LINES} lines ${sizes}\n`;
}

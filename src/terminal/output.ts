import { escapeControls, PlainOutput } from "./plain_output.ts";
import { displayWidth } from "./width.ts";
import { wrapLines } from "./wrap.ts";

export { bold, cyan, dim, green, red, yellow } from "./plain_output.ts";

/** Aligns rows into columns. The last column is not padded. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, at) => widths[at] = Math.max(widths[at] ?? 0, displayWidth(cell)));
  }
  const pad = (cell: string, at: number) => cell + " ".repeat(widths[at]! - displayWidth(cell));
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd()).join("\n");
}

/** Someone else's text, with no way left to drive the terminal or to borrow keryx's styles. */
export function escapeForeign(text: string): string {
  return escapeControls(text).replace(/[\ufdd0-\ufdef]/g, "\ufffd");
}

/** Someone else's text, wrapped and indented, without a last line end. */
export function wrapForeign(text: string, width: number, indent = ""): string {
  return wrapLines(escapeForeign(text.replaceAll("\r", "")), width - indent.length).join("\n").replace(
    /^(?=.)/gm,
    indent,
  );
}

/** Breaks a paragraph at spaces to fit 80 columns. In a pipe it stays one line, which `grep` can find. */
export function wrap(text: string, indent = ""): string {
  const lines = Deno.stdout.isTerminal() ? wrapLines(text, 80 - indent.length) : [text];
  return lines.map((line) => indent + line).join("\n");
}

/** Also wraps error messages. */
export class Output extends PlainOutput {
  /** A line too long for a terminal goes on, indented, unless it is a command set apart to copy. */
  protected override fit(text: string): string {
    return Deno.stderr.isTerminal()
      ? text.replace(
        /^(?! {4}).{81,}/gm,
        (line) => wrapLines(line, 78).join(line.startsWith(" ") ? "\n" : "\n  "),
      )
      : text;
  }
}

// How capabilities are shown, by every command that brings files in.
import type { Capabilities, CapabilityKind } from "../../security/capabilities.ts";
import { bold, dim, escapeForeign, type Output, red, wrap } from "../../terminal/output.ts";
import { count, cutMiddle } from "../../text/strings.ts";

const VERBS: Record<CapabilityKind, string> = {
  hosts: "contacts",
  programs: "runs",
  paths: "touches",
  scripts: "ships",
  tools: "may use",
};
const KINDS = Object.keys(VERBS) as CapabilityKind[];
const MAX_ITEMS = 12;
const MAX_IN_SUMMARY = 12;

function formatValue(value: string): string {
  return escapeForeign(cutMiddle(value, 120)).replaceAll("\n", " ");
}

/** "contacts a.example, b.example", for each kind that the item has. */
function describe(row: Capabilities): string[] {
  const hidden = new Set(row.hidden);
  const format = (value: string) => formatValue(value) + (hidden.has(value) ? red(" (hidden)") : "");
  return KINDS.filter((kind) => row[kind].length > 0)
    .map((kind) => `${VERBS[kind]} ${row[kind].map(format).join(", ")}`);
}

/** The values that the most items share, each with its count. */
function summarize(list: readonly Capabilities[], kind: CapabilityKind): string[] {
  const groups = [...Map.groupBy(list.flatMap((row) => row[kind]), (value) => value)]
    .sort(([, a], [, b]) => b.length - a.length);
  const shown = groups.slice(0, MAX_IN_SUMMARY)
    .map(([value, { length }]) => formatValue(value) + (length > 1 ? dim(` (${length})`) : ""));
  const more = groups.length > shown.length ? ` and ${groups.length - shown.length} more` : "";
  return shown.length > 0 ? [`${VERBS[kind]} ${shown.join(", ")}${more}`] : [];
}

function printBlock(out: Output, title: string, lines: readonly string[]): void {
  out.line(bold(title));
  for (const line of lines) out.line(wrap(line, "    ").slice(2));
}

/** Item by item. Unless `all` is set, a long list becomes a summary, and the items that hide something. */
export function printCapabilities(out: Output, list: readonly Capabilities[], all = false): void {
  if (list.length > 0) out.line();
  const isBrief = !all && list.length > MAX_ITEMS;
  if (isBrief) {
    const lines = KINDS.flatMap((kind) => summarize(list, kind));
    printBlock(out, `${count(list.length, "item")}, taken together`, lines);
  }
  for (const row of list) {
    if (!isBrief || row.hidden.length > 0) printBlock(out, formatValue(row.item), describe(row));
  }
  if (isBrief) {
    out.line(
      dim("--json lists them item by item, and so does `keryx security scan --capabilities <folder>`."),
    );
  }
}

/** Never cut short: one line among many may be the one that matters. */
export function printNewCapabilities(out: Output, list: readonly Capabilities[]): void {
  for (const row of list) {
    for (const line of describe(row)) {
      out.line(`${bold(formatValue(row.item))} ${`now ${line}`.replace(/^now may/, "may now")}`);
    }
  }
}

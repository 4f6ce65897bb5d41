import type { MemoryProblem } from "../../knowledge/memory/scan.ts";
import type { Completeness, EntryView } from "../../knowledge/memory/views.ts";
import { count, oneLine } from "../../text/strings.ts";
import { bold, dim, type Output, wrap, yellow } from "../../terminal/output.ts";

export const REMEDIES: Record<MemoryProblem["reason"], string> = {
  "missing-title": "Begin the file with a `# Title` line.",
  "invalid-source-harness": "Give Source-Harness one client id, such as claude.",
  "invalid-target-harnesses": "List client ids in Target-Harnesses, or delete the line.",
  "duplicate-harness-header": "Keep one line for each client header.",
  "misplaced-harness-header": "Move the client header above the first section.",
  "unreadable-folder": "Make it a folder that you can read.",
  "unreadable-file": "Make it readable, and smaller than 1 MiB.",
  "not-a-regular-file": "Replace it with a real file or folder.",
  "unexpected-entry": "Keep only <folder>/<name>.md files in memory/.",
};

export function printProblems(out: Output, { problems }: Completeness): void {
  if (problems.length === 0) return;
  out.note(yellow(`Incomplete: ${count(problems.length, "path")} could not be read.`));
  for (const { path, reason } of problems) out.note(`  ${path}: ${reason}\n    ${REMEDIES[reason]}`);
}

/** The title, and under it the id with whatever is not as usual. */
export function printHeading(out: Output, { title, id, scope, status, source_harness }: EntryView): void {
  const notes = [
    id,
    scope === "user" && scope,
    status !== "accepted" && status,
    source_harness && `from ${source_harness}`,
  ];
  out.line(`${bold(wrap(title))}\n${dim(wrap(notes.filter(Boolean).join(" · "), "  "))}`);
}

export function printEntries(out: Output, entries: readonly EntryView[]): void {
  for (const [at, entry] of entries.entries()) {
    if (at) out.line("");
    printHeading(out, entry);
    if (entry.summary) out.line(wrap(oneLine(entry.summary, 156), "  "));
  }
}

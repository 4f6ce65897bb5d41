import { PROBLEM_REMEDIES } from "../../knowledge/memory/scan.ts";
import type { Completeness, EntryView } from "../../knowledge/memory/views.ts";
import { count, oneLine } from "../../text/strings.ts";
import { bold, dim, type Output, wrap, yellow } from "../../terminal/output.ts";

export function printProblems(out: Output, { problems }: Completeness): void {
  if (problems.length === 0) return;
  out.note(yellow(`Incomplete: ${count(problems.length, "path")} could not be read.`));
  for (const { path, reason } of problems) out.note(`  ${path}: ${reason}\n    ${PROBLEM_REMEDIES[reason]}`);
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

// The inbox where nothing can be decided: as JSON, in a pipe or in an agent's shell.
import type { Waiting } from "../../app/review/waiting.ts";
import { entryView } from "../../knowledge/memory/views.ts";
import { shortId } from "../../learn/records/find.ts";
import { describeReferences } from "../../learn/references/stale.ts";
import type { Roots } from "../../store/roots.ts";
import { cyan, dim, escapeForeign, type Output, wrap } from "../../terminal/output.ts";
import { oneLine } from "../../text/strings.ts";
import { lessonJson } from "../learn/review.ts";
import { staleJson } from "../learn/stale.ts";

/** Each item also holds what its own kind's command prints as JSON. */
export function listItems(roots: Roots, { lessons, stale, memory, proposals }: Waiting) {
  return [
    ...stale.map((it) => {
      const { id, scope, trigger, action } = it.lesson;
      const summary = `Gone: ${describeReferences(it.gone)}. ${trigger}: ${action}`;
      return { kind: "stale-lesson", id, scope, summary, stale: staleJson(it) };
    }),
    ...lessons.map((lesson) => {
      const { id, scope, trigger, action } = lesson;
      return { kind: "lesson", id, scope, summary: `${trigger}: ${action}`, lesson: lessonJson(lesson) };
    }),
    ...memory.map(({ entry, why }) => {
      const view = { ...entryView(roots, entry), why };
      return { kind: "memory", id: view.id, scope: view.scope, summary: view.title, memory: view };
    }),
    ...proposals.map((proposal) => {
      const summary = proposal.note ?? proposal.summary;
      return { kind: "proposal", id: proposal.proposalId, scope: "project", summary, proposal };
    }),
  ];
}

export function printItems(out: Output, items: ReturnType<typeof listItems>): void {
  for (const item of items) {
    const { kind, id, scope, summary } = item;
    const isFlagged = "proposal" in item && item.proposal.gate !== "pass";
    const notes = dim((scope === "user" ? " · user scope" : "") + (isFlagged ? " · security findings" : ""));
    out.line(`${kind} ${cyan(escapeForeign(kind.endsWith("lesson") ? shortId(id) : id))}${notes}`);
    out.line(wrap(escapeForeign(oneLine(summary, 1000)), "  "));
  }
}

import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { findOverlaps, type Overlap } from "../../learn/overlap/find.ts";
import { shortId } from "../../learn/records/find.ts";
import type { Store } from "../../store/host.ts";
import { displayPath } from "../../store/roots.ts";
import { dim, escapeForeign, wrap, yellow } from "../../terminal/output.ts";
import { oneLine } from "../../text/strings.ts";

const MAX_SHOWN = 3;
const MAX_QUOTED = 230;

function describeOverlap({ roots }: Store, overlap: Overlap): string[] {
  const { relation, text } = overlap;
  const other = "lesson" in overlap
    ? `the accepted lesson ${shortId(overlap.lesson.id)}`
    : escapeForeign(displayPath(roots, overlap.path));
  const verb = relation === "repeats" && "path" in overlap ? "is already in" : relation;
  return [
    yellow(wrap(`Warning: This ${verb} ${other}:`)),
    wrap(escapeForeign(oneLine(text, MAX_QUOTED)), "  "),
    ...relation === "contradicts" && "lesson" in overlap
      ? [dim(`  To withdraw that one: ${lessonCommand("retire", overlap.lesson)}`)]
      : [],
  ];
}

/** What to print after a lesson's card, with an empty line before it. Empty if there is nothing to warn of. */
export function overlapWarnings(store: Store, lesson: Lesson): string {
  const overlaps = findOverlaps(store, lesson);
  if (overlaps.length === 0) return "";
  const lines = overlaps.slice(0, MAX_SHOWN).flatMap((overlap) => describeOverlap(store, overlap));
  if (overlaps.length > MAX_SHOWN) lines.push(yellow(`And ${overlaps.length - MAX_SHOWN} more like these.`));
  return `\n\n${lines.join("\n")}`;
}

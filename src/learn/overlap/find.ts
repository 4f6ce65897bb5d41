// What agents are told already, that a lesson would contradict or repeat.
import { lessonLine, type LessonText } from "../../knowledge/lesson_text.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import type { Store } from "../../store/host.ts";
import { selectScopes } from "../../store/roots.ts";
import { collapse } from "../../text/strings.ts";
import { Instructions, readInstructionFiles, splitPassages } from "../candidates/instructions.ts";
import { type AcceptedLesson, acceptedLessons } from "../delivery/accepted.ts";
import { compareLessons, type Relation } from "./compare.ts";
import { readStances } from "./stance.ts";

export type Overlap =
  & { relation: Relation; text: string }
  & ({ lesson: AcceptedLesson } | { path: string });

/** In a longer passage, a lesson's words turn up by chance. */
const MAX_PASSAGE = 600;

/** Only an order can contradict: "the server did not start" forbids nothing. */
const ORDER =
  /^\W*(?:\w+:\W*)?(?:(?:we|you|must|should|please) )*(?:always|never|only|use|prefer|avoid|do not|don['’]t)\b/i;

function comparePassage(lesson: LessonText, passage: string): Relation | undefined {
  const orders = passage.split(/(?<=[.!])\s+/).filter((sentence) => ORDER.test(sentence)).join(" ");
  const relation = orders ? compareLessons(lesson, { trigger: "When working", action: orders }) : undefined;
  if (relation === "contradicts") return relation;
  const saysAll = relation && readStances(orders).length >= readStances(lesson.action).length;
  return saysAll || new Instructions([passage]).says(lesson) ? "repeats" : undefined;
}

/** The first passage that says the opposite, or else the first that says the same. */
export function compareInstructions(
  lesson: LessonText,
  passages: readonly string[],
): { relation: Relation; text: string } | undefined {
  const compared = passages.filter(({ length }) => length <= MAX_PASSAGE).flatMap((text) => {
    const relation = comparePassage(lesson, text);
    return relation ? [{ relation, text }] : [];
  });
  return compared.find(({ relation }) => relation === "contradicts") ?? compared[0];
}

/** Contradictions first. Reads both learning folders and `instructionPaths`. */
export function findOverlaps(store: Store, record: Lesson): Overlap[] {
  if (record.needsWording && !record.suggestedAction) return [];
  const lesson = { ...record, action: record.suggestedAction ?? record.action, needsWording: false };
  const accepted = acceptedLessons(store, selectScopes(store.roots));
  const overlaps: Overlap[] = accepted.filter(({ id }) => id !== lesson.id).flatMap((other) => {
    const relation = compareLessons(lesson, other);
    return relation ? [{ relation, text: lessonLine(other), lesson: other }] : [];
  });
  // A managed block holds copies of the accepted lessons, this one's old wording among them.
  const copies = new Set(accepted.map((it) => `- ${lessonLine(it)}`));
  const files = lesson.scope === "project" ? readInstructionFiles(store) : [];
  for (const { path, text } of files) {
    const passages = splitPassages(text.replace(/<!--[^]*?-->/g, "\n")).map(collapse).filter((it) =>
      !copies.has(it)
    );
    const found = compareInstructions(lesson, passages);
    // One file is often a link to another, or a copy of it.
    if (found && !overlaps.some(({ text }) => text === found.text)) overlaps.push({ ...found, path });
  }
  return overlaps.sort((a, b) => Number(a.relation === "repeats") - Number(b.relation === "repeats"));
}

// Lessons that someone stated outright, where others are inferred from what recurs.
import type { Lesson } from "./lesson.ts";

/** Each `provenance.extractor`, with how a card names it. */
export const TAUGHT_SOURCES = {
  remember: "written with `keryx remember`",
  "agent-proposal": "proposed by an agent",
  "agent-memory": "from an agent's own memory",
} as const;

export type TaughtSource = keyof typeof TAUGHT_SOURCES;

/** Undefined for any other lesson, and for one that was stated on another machine. */
export function findTaughtSource({ provenance }: Pick<Lesson, "provenance">): TaughtSource | undefined {
  const { extractor, importedFrom, sharedIn } = provenance;
  return !importedFrom && !sharedIn && Object.hasOwn(TAUGHT_SOURCES, extractor)
    ? extractor as TaughtSource
    : undefined;
}

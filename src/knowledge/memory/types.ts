export const MEMORY_TYPES = [
  "lesson",
  "decision",
  "constraint",
  "known-mistake",
  "pattern",
  "task-note",
  "review-note",
  "incident",
  "migration-note",
  "integration-note",
  "historical-context",
] as const;

export type MemoryType = typeof MEMORY_TYPES[number];

export const MEMORY_STATUSES = ["draft", "accepted", "deprecated", "conflict", "superseded"] as const;

export function typeFolder(type: MemoryType): string {
  return type === "historical-context" ? type : `${type}s`;
}

/** The statuses of an entry that may be recalled. */
export const CURRENT_STATUSES: readonly string[] = ["accepted", "reviewed"];

/** The type shares its name with the lessons that every session gets, so people expect it to be delivered. */
export const LESSON_TYPE_NOTICE = "A memory entry is found by search, and is not delivered to sessions.\n" +
  'For a lesson that every session gets: keryx remember "<what to do>"';

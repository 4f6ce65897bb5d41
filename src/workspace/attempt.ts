import { toRefusal } from "../refusal.ts";
import type { Skipped } from "./ports.ts";

export function toSkipped(id: string, error: unknown): Skipped {
  const { reason, message, hint } = toRefusal(error);
  return { id, reason, message, hint };
}

/** One part of a listing. If it cannot be read, it is named in `skipped` and hides no other part. */
export function attempt<T>(id: string, skipped: Skipped[], read: () => readonly T[]): readonly T[] {
  try {
    return read();
  } catch (error) {
    skipped.push(toSkipped(id, error));
    return [];
  }
}

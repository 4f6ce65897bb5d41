import { findHabits } from "../../../src/learn/prompts/habits.ts";
import { readStatements } from "../../../src/learn/prompts/statements.ts";

/** Each prompt is a session of its own, on a day of its own. */
export function habitsIn(prompts) {
  return findHabits(prompts.flatMap((prompt, n) => {
    const base = { sessionId: `s${n}`, at: new Date(n * 864e5).toISOString(), after: [] };
    return readStatements(
      { ...base, ...typeof prompt === "string" ? { text: prompt } : prompt },
      (text) => text,
    );
  }));
}

export const shown = (prompts) => habitsIn(prompts).filter(({ usefulness }) => usefulness >= 0.5);

// Habits as drafts. A habit that has a record already, in whatever wording, becomes a draft of that record.
import * as z from "zod";
import { guardFields } from "../../knowledge/condition.ts";
import type { Lesson } from "../../knowledge/lesson.ts";
import { MIN_TEXT } from "../../knowledge/lesson_text.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import type { Draft } from "../candidates/draft.ts";
import { type Habit, isSameHabit } from "./habits.ts";
import type { DigestFunction } from "./statements.ts";

const TRIGGER = "When working in this project";

const patternSchema = z.object({ marks: z.array(z.string()).min(1), clarity: z.number() });

/** What tied a clause to the rest of its sentence, and what only asked for attention or a favour. */
const LEAD_IN = new RegExp(
  `^(?:(?:${
    [
      "and|then|but|so|also|y|et|und|и",
      "ok|okay|please|important:|note:|(?:keep|bear) in mind(?: that)?",
      "let['’]?s|(?:you|we) need to|i (?:want|need) you to|(?:ensure|make sure|be sure|remember) to",
    ].join("|")
  }),? )+(?!not )`,
  "i",
);

/** Turns a person's clause into the order that an agent reads later, by cutting how they led up to it. */
export function wordAsOrder(clause: string): string {
  return clause.replace(LEAD_IN, "").replace(/^using(?= )/i, "use")
    .replace(/^[\p{Ll}'’]+(?= )/u, (word) => word[0]!.toUpperCase() + word.slice(1));
}

function newDraft(
  { signal, text, usefulness, marks, clarity, statements }: Habit,
  digest: DigestFunction,
): Draft {
  const key = digest(marks.toSorted().join());
  const action = wordAsOrder(text);
  const corrected = statements.find(({ words }) => words?.sentence.text === text)?.words?.sentence.corrected;
  return {
    id: `workflow.you-said-${key}`,
    signal,
    key,
    domain: "workflow",
    trigger: TRIGGER,
    // A whole sentence in Chinese can be shorter than a record allows.
    action: action.length < MIN_TEXT ? `You said: ${action}` : action,
    // The program worked, so the history cannot show that stopping it is safe.
    ...guardFields({ condition: corrected ? { commands: [corrected] } : undefined }),
    usefulness: Math.round(usefulness * 100) / 100,
    pattern: { marks, clarity: Math.round(clarity * 100) / 100 },
    evidence: statements.map(({ sessionId, at, origins }) => ({
      sourceType: "observation",
      sourceRef: `prompt:${origins[0]}`,
      observedAt: at,
      sessionId,
      note: `said in session ${sessionId}`,
    })),
  };
}

export function habitDrafts(
  habits: readonly Habit[],
  lessons: readonly Lesson[],
  digest: DigestFunction,
): Draft[] {
  const records = lessons.filter(isFromPrompts).flatMap((lesson) => {
    const pattern = patternSchema.safeParse(lesson.signal?.pattern).data;
    return pattern ? [{ lesson, pattern }] : [];
  });
  const byMark = new Map(records.flatMap((record) => record.pattern.marks.map((mark) => [mark, record])));
  return habits.map((habit) => {
    const draft = newDraft(habit, digest);
    const record = habit.marks.map((mark) => byMark.get(mark))
      .find((it) => it && isSameHabit(it.pattern.marks, habit.marks));
    if (!record) return draft;
    const { id, provenance, signal, action } = record.lesson;
    const clearer = habit.clarity > record.pattern.clarity + 0.01;
    return {
      ...draft,
      ...clearer ? {} : { action, ...guardFields(record.lesson), pattern: record.pattern },
      id,
      signal: provenance.extractor,
      key: signal?.key,
      usefulness: Math.max(draft.usefulness, signal?.usefulness ?? 0),
    };
  });
}

import { lessonLine, type LessonText } from "../../knowledge/lesson_text.ts";

export const DELIVERY_BUDGET = 4000;

const HEADING = "Lessons from earlier sessions, each reviewed and accepted by the user. " +
  "Follow one when its situation comes up.";

/** Whole lessons in the given order, up to the first that does not fit. The text is empty if none does. */
export function renderDelivery<L extends LessonText>(
  lessons: Iterable<L>,
  budget = DELIVERY_BUDGET,
  heading = HEADING,
): { text: string; delivered: L[] } {
  let text = `${heading}\n`;
  const delivered: L[] = [];
  for (const lesson of lessons) {
    const line = `\n- ${lessonLine(lesson)}`;
    // One unit stays free for the line end that a printer adds.
    if (text.length + line.length >= budget) break;
    text += line;
    delivered.push(lesson);
  }
  return { text: delivered.length > 0 ? text : "", delivered };
}

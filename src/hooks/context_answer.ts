// The half of `learn context` that runs with no permission at all.
import type { LessonText } from "../knowledge/lesson_text.ts";
import { type PublishedTest, publishedText, unpublished } from "../knowledge/published_lessons.ts";
import { type UnverifiedLesson, verifyLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import type { PlainOutput } from "../terminal/plain_output.ts";
import type { Notice } from "./notice.ts";
import { readStartEvent, type StartEvent } from "./start_event.ts";

/** Leaves out the lessons that the client reads in its block. */
function renderMissing(lessons: Iterable<LessonText>, block: string | undefined): string {
  const { text, delivered } = renderDelivery(lessons);
  if (!block) return text;
  const given = new Set(block.split("\n").map((line) => line.trim()));
  return renderDelivery(delivered.filter((lesson) => !given.has(`- ${publishedText(lesson)}`))).text;
}

/** `key` is for a client with its own shape of JSON. With nothing to say, a client gets nothing. */
export async function renderAnswer(
  claims: readonly UnverifiedLesson[],
  out: PlainOutput,
  forClient: boolean,
  { notice, key, given, isPublished, guarded, event }: {
    notice?: Notice;
    key?: string;
    given?: string;
    isPublished?: PublishedTest;
    guarded?: boolean;
    event?: StartEvent;
  } = {},
): Promise<void> {
  const text = renderMissing(unpublished(verifyLessons(claims, guarded), isPublished), given);
  if (!forClient) {
    return text ? out.line(text) : out.note("There is no accepted lesson to deliver. See `keryx inbox`.");
  }
  const hookEventName = event ?? await readStartEvent();
  if (hookEventName === "fork") return;
  const forModel = text &&
    (key ? { [key]: text } : { hookSpecificOutput: { hookEventName, additionalContext: text } });
  const forPerson = hookEventName === "SessionStart" ? await notice?.() : undefined;
  if (forModel || forPerson) out.json({ ...forModel, ...forPerson });
}

// The half of `learn context` that runs with no permission at all.
import { lessonLine, type LessonText } from "../knowledge/lesson_text.ts";
import { type UnverifiedLesson, verifyLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import type { PlainOutput } from "../terminal/output.ts";
import type { Notice } from "./notice.ts";

/** Leaves out the lessons that the client reads in its block. */
function renderMissing(lessons: Iterable<LessonText>, block: string | undefined): string {
  const { text, delivered } = renderDelivery(lessons);
  if (!block) return text;
  // A block defuses `@` and comment markers.
  const plain = (text: string) => text.replace(/[@＠-]/g, "").trim();
  const given = new Set(block.split("\n").map(plain));
  return renderDelivery(delivered.filter((lesson) => !given.has(plain(lessonLine(lesson))))).text;
}

/** `key` is for a client with its own shape of JSON. With nothing to say, a client gets nothing. */
export async function renderAnswer(
  claims: readonly UnverifiedLesson[],
  out: PlainOutput,
  forClient: boolean,
  { notice, key, given }: { notice?: Notice; key?: string; given?: string } = {},
): Promise<void> {
  const text = renderMissing(verifyLessons(claims), given);
  if (!forClient) {
    return text ? out.line(text) : out.note("There is no accepted lesson to deliver. See `keryx inbox`.");
  }
  const forModel = text &&
    (key
      ? { [key]: text }
      : { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text } });
  const forPerson = await notice?.();
  if (forModel || forPerson) out.json({ ...forModel, ...forPerson });
}

// The half of `learn context` that runs with no permission at all.
import type { LessonText } from "../knowledge/lesson_text.ts";
import { type PublishedTest, publishedText, unpublished } from "../knowledge/published_lessons.ts";
import { type UnverifiedLesson, verifyLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import { timeout } from "../store/runtime.ts";
import type { PlainOutput } from "../terminal/output.ts";
import type { Notice } from "./notice.ts";
import { decode } from "../text/strings.ts";

/** A client has written its payload by the time the hook starts. A script that calls the hook may write none. */
const PAYLOAD_WAIT_MS = 200;

/** A subagent gets none of the session's context, so the same hook runs when one starts. */
async function readEventName(): Promise<"SessionStart" | "SubagentStart"> {
  const bytes = new Uint8Array(64 << 10);
  const size = !Deno.stdin.isTerminal() &&
    await Promise.race([Deno.stdin.read(bytes), timeout(PAYLOAD_WAIT_MS)]);
  const isSubagent = size && /"hook_event_name"\s*:\s*"SubagentStart"/.test(decode(bytes.subarray(0, size)));
  return isSubagent ? "SubagentStart" : "SessionStart";
}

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
  { notice, key, given, isPublished, guarded }: {
    notice?: Notice;
    key?: string;
    given?: string;
    isPublished?: PublishedTest;
    guarded?: boolean;
  } = {},
): Promise<void> {
  const text = renderMissing(unpublished(verifyLessons(claims, guarded), isPublished), given);
  if (!forClient) {
    return text ? out.line(text) : out.note("There is no accepted lesson to deliver. See `keryx inbox`.");
  }
  const hookEventName = await readEventName();
  const forModel = text &&
    (key ? { [key]: text } : { hookSpecificOutput: { hookEventName, additionalContext: text } });
  const forPerson = hookEventName === "SessionStart" ? await notice?.() : undefined;
  if (forModel || forPerson) out.json({ ...forModel, ...forPerson });
}

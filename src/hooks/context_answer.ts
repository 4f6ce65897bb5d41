// The half of `learn context` that runs with no permission at all.
import { type UnverifiedLesson, verifyLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import type { PlainOutput } from "../terminal/output.ts";

/** Claude Code, Codex and Gemini CLI all read one shape of JSON. With nothing to say, a client gets nothing. */
export function renderAnswer(
  claims: readonly UnverifiedLesson[],
  out: PlainOutput,
  forClient: boolean,
): void {
  const { text } = renderDelivery(verifyLessons(claims));
  if (text === "") {
    if (!forClient) out.note("There is no accepted lesson to deliver. See `keryx learn review`.");
  } else if (forClient) {
    out.json({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text } });
  } else out.line(text);
}

// The half of `learn context` that runs with no permission at all.
import { type UnverifiedLesson, verifyLessons } from "../learn/delivery/accepted.ts";
import { renderDelivery } from "../learn/delivery/text.ts";
import type { PlainOutput } from "../terminal/output.ts";
import type { Notice } from "./notice.ts";

/** Claude Code, Codex and Gemini CLI all read one shape of JSON. With nothing to say, a client gets nothing. */
export async function renderAnswer(
  claims: readonly UnverifiedLesson[],
  out: PlainOutput,
  forClient: boolean,
  notice?: Notice,
): Promise<void> {
  const { text } = renderDelivery(verifyLessons(claims));
  if (!forClient) {
    return text ? out.line(text) : out.note("There is no accepted lesson to deliver. See `keryx inbox`.");
  }
  const forModel = text && { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text } };
  const forPerson = await notice?.();
  if (forModel || forPerson) out.json({ ...forModel, ...forPerson });
}

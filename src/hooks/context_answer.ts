// The half of `learn context` that runs with no permission at all.
import { type Claim, verified } from "../learn/delivery/accepted.ts";
import { deliveryOf } from "../learn/delivery/text.ts";
import type { PlainOutput } from "../terminal/output.ts";

/** Claude Code, Codex and Gemini CLI all read one shape of JSON. With nothing to say, a client gets nothing. */
export function answer(claims: readonly Claim[], out: PlainOutput, forClient: boolean): void {
  const { text } = deliveryOf(verified(claims));
  if (text === "") {
    if (!forClient) out.note("There is no accepted lesson to deliver. See `keryx learn review`.");
  } else if (forClient) {
    out.json({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text } });
  } else out.line(text);
}

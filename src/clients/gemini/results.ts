import { exitResult, type Result } from "../activity.ts";

const BLOCKED = /^Tool execution blocked: /;
/** Refusals that any agent meets in any project, and gets past by itself. */
const ROUTINE = /^(?:Failed to edit|No changes to apply|File not found|Path is a directory|params\b)/;

export function geminiResult(text: string, error: string | undefined): Result {
  if (error !== undefined) {
    const output = error.replace(BLOCKED, "");
    return { event: "tool-failed", output, blocked: output !== error, routine: ROUTINE.test(output) };
  }
  const body = text.replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>\s?$/, "");
  const end = body.slice(-400);
  const footer = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)+$/.exec(end)?.[0] ?? "";
  const output = body.slice(0, body.length - footer.length).replace(/^Output: (?:\(empty\)$)?/, "");
  return exitResult(output, Number(/Exit Code: (-?\d+)/.exec(footer)?.[1] ?? 0));
}

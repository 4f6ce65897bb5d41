import { exited, type Result } from "../activity.ts";

export function geminiResult(text: string, error: string | undefined): Result {
  if (error !== undefined) return { event: "tool-failed", output: error };
  const body = text.replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>\s?$/, "");
  const end = body.slice(-400);
  const footer = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)+$/.exec(end)?.[0] ?? "";
  const output = body.slice(0, body.length - footer.length).replace(/^Output: (?:\(empty\)$)?/, "");
  return exited(output, Number(/Exit Code: (-?\d+)/.exec(footer)?.[1] ?? 0));
}

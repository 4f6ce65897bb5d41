// Each client wraps a tool's result in its own way, and does so alike in its hooks and its transcripts.
import { isObject } from "../../text/strings.ts";
import type { Activity } from "./event.ts";

export type Result = Pick<Activity, "event" | "output" | "exitCode" | "declined">;

/** The client's text is left out, since it may go on with what the person said. */
export const DECLINED: Result = { event: "tool-failed", declined: true };

const CLAUDE_DECLINED =
  /^(?:Error: )?(?:The user |User rejected|\[Request interrupted|Permission (?:to use|for this)|Claude requested perm|This command requires|\w+:\w+ hook|<tool_use_error>(?:Sibling|Cancelled|Blocked))/;

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The text of a string, a text block or a list of them. */
export function joinedText(content: unknown): string {
  const blocks = Array.isArray(content) ? content : [content];
  return blocks.flatMap((block) => textOf(isObject(block) ? block.text : block) ?? []).join("\n");
}

export function exited(output: string, exitCode: number | undefined): Result {
  return { event: exitCode ? "tool-failed" : "tool-complete", output, exitCode };
}

export function claudeSuccess(response: unknown): Result {
  if (!isObject(response)) return exited(joinedText(response), 0);
  const output = joinedText(
    [response.stdout, response.stderr, response.output, response.content].filter(Boolean),
  );
  // A command that was stopped or sent to the background has not shown that it works.
  const unfinished = response.interrupted === true || response.backgroundTaskId !== undefined;
  return unfinished ? { event: "tool-complete", output } : exited(output, 0);
}

export function claudeFailure(error: string): Result {
  if (CLAUDE_DECLINED.test(error)) return DECLINED;
  const code = /^(?:Error: )?Exit code (\d+)\n?/.exec(error);
  return {
    event: "tool-failed",
    output: error.slice(code?.[0].length),
    exitCode: code ? Number(code[1]) : undefined,
  };
}

export function codexResult(text: string): Result {
  if (/^(?:aborted by user|(?:exec command|patch) rejected)/.test(text)) return DECLINED;
  if (/^apply_patch verification failed/.test(text)) return { event: "tool-failed", output: text };
  const header =
    /^(?:Chunk ID|Exit code|Wall time):.*\n(?:.*\n){0,6}?Output:\n?/.exec(text.slice(0, 1000))?.[0] ?? "";
  const code = /(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1];
  return exited(text.slice(header.length), code === undefined ? undefined : Number(code));
}

export function geminiResult(text: string, error: string | undefined): Result {
  if (error !== undefined) return { event: "tool-failed", output: error };
  const body = text.replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>\s?$/, "");
  const end = body.slice(-400);
  const footer = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)+$/.exec(end)?.[0] ?? "";
  const output = body.slice(0, body.length - footer.length).replace(/^Output: (?:\(empty\)$)?/, "");
  return exited(output, Number(/Exit Code: (-?\d+)/.exec(footer)?.[1] ?? 0));
}

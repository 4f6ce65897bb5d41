import { isObject } from "../../text/strings.ts";
import { DECLINED, exited, joinedText, type Result } from "../activity.ts";

const CLAUDE_DECLINED =
  /^(?:Error: )?(?:The user |User rejected|\[Request interrupted|Permission (?:to use|for this)|Claude requested perm|This command requires|\w+:\w+ hook|<tool_use_error>(?:Sibling|Cancelled|Blocked))/;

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

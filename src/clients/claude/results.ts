import { isObject } from "../../text/strings.ts";
import { DECLINED, exitResult, joinedText, type Result } from "../activity.ts";

const CLAUDE_DECLINED =
  /^(?:Error: )?(?:The user |User rejected|\[Request interrupted|Permission (?:to use|for this)|Claude requested perm|This command requires|<tool_use_error>(?:Sibling|Cancelled))/;
/** A hook's refusal begins with the hook's own command line. */
const CLAUDE_BLOCKED = /^(?:\w+:\w+ hook[\w ]*: (?:\[.*?\]: )?|(?=Blocked: ))/;
/** Refusals that any agent meets in any project, and gets past by itself. */
const CLAUDE_ROUTINE =
  /^(?:File (?:has not been read|has been (?:unexpectedly )?modified|does not exist|content \(.*\) exceeds)|String to replace not found|Found \d+ matches|No changes to make|(?:Path|Directory) does not exist|EISDIR|InputValidationError|No (?:task|shell) found|Task \S+ is not running|You are not in plan mode|Request failed with status code)/;

export function claudeSuccess(response: unknown): Result {
  if (!isObject(response)) return exitResult(joinedText(response), 0);
  const output = joinedText(
    [response.stdout, response.stderr, response.output, response.content].filter(Boolean),
  );
  // A command that was stopped or sent to the background has not shown that it works.
  const unfinished = response.interrupted === true || response.backgroundTaskId !== undefined;
  return unfinished ? { event: "tool-complete", output } : exitResult(output, 0);
}

export function claudeFailure(error: string): Result {
  if (CLAUDE_DECLINED.test(error)) return DECLINED;
  const code = /^(?:Error: )?Exit code (\d+)\n?/.exec(error);
  if (code) return { event: "tool-failed", output: error.slice(code[0].length), exitCode: Number(code[1]) };
  const text = error.replace(/^(?:Error: )?(?:<tool_use_error>)?|<\/tool_use_error>$/g, "");
  const blocked = CLAUDE_BLOCKED.exec(text);
  if (!blocked) return { event: "tool-failed", output: text, routine: CLAUDE_ROUTINE.test(text) };
  // The refusal of a `sleep` repeats the rest of the command line.
  const output = text.slice(blocked[0].length).replace(
    /(?<=^Blocked: sleep \S+ followed by): [^]*(?=\. To wait for a condition)/,
    " a command",
  );
  return { event: "tool-failed", output, blocked: true };
}

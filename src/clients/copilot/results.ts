import { isObject } from "../../text/strings.ts";
import { asText, DECLINED, exitResult, joinedText, type Result } from "../activity.ts";

const BLOCKED = /^Denied by \w+ hook: /;
const DECLINED_TEXT = /^(?:The user (?:rejected|denied)|Permission denied and could not|Permission to run)/;
/** Refusals that any agent meets in any project, and gets past by itself. */
const ROUTINE = /^(?:No match found|Multiple matches found|Path (?:.* )?(?:does not exist|already exists))/;

/** A command that fails is a success to Copilot. Only its last line tells, and one that still runs has none. */
export function copilotResult(text: string): Result {
  const footer = /\n?<[^<>\n]*exit code (-?\d+)>\s*$/.exec(text.slice(-200));
  return footer
    ? exitResult(text.slice(0, -footer[0].length), Number(footer[1]))
    : exitResult(text, undefined);
}

export function copilotFailure(error: string): Result {
  if (DECLINED_TEXT.test(error)) return DECLINED;
  const output = error.replace(BLOCKED, "");
  return { event: "tool-failed", output, blocked: output !== error, routine: ROUTINE.test(output) };
}

/** From the `tool_result` of a hook's payload. */
export function copilotHookResult(result: unknown): Result {
  if (!isObject(result)) return copilotResult(joinedText(result));
  const text = asText(result.text_result_for_llm) ?? "";
  if (result.result_type === "denied" || result.result_type === "rejected") return DECLINED;
  return result.result_type === "failure" ? copilotFailure(text) : copilotResult(text);
}

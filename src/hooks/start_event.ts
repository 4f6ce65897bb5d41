// What started the context hook. A subagent gets none of the session's context, so the hook runs for it too.
import { tryParseJson } from "../store/jsonl.ts";
import { peekHead } from "../store/peek.ts";
import { waitUpTo } from "../store/runtime.ts";
import { decode } from "../text/strings.ts";

/** A client has written its payload by the time the hook starts. A script that calls the hook may write none. */
const PAYLOAD_WAIT_MS = 200;
const HEADER_BYTES = 1024;

/** A `fork` is a subagent with a copy of its parent's context, and so of the lessons. */
export type StartEvent = "SessionStart" | "SubagentStart" | "fork";

/** With `forkMark` it needs read access, for the start of the transcript that the payload names. */
export async function readStartEvent(forkMark?: string): Promise<StartEvent> {
  const bytes = new Uint8Array(64 << 10);
  const size = !Deno.stdin.isTerminal() &&
    await waitUpTo(PAYLOAD_WAIT_MS, Deno.stdin.read(bytes));
  const payload = size ? decode(bytes.subarray(0, size)) : "";
  if (!/"hook_event_name"\s*:\s*"SubagentStart"/.test(payload)) return "SessionStart";
  const path = tryParseJson(/"transcript_path"\s*:\s*("[^"]*\.jsonl")/.exec(payload)?.[1]);
  const isFork = forkMark && typeof path === "string" && peekHead(path, HEADER_BYTES)?.includes(forkMark);
  return isFork ? "fork" : "SubagentStart";
}

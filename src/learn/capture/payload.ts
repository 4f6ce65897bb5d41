// Maps the JSON that a client hands to its hooks.
import { asText, DECLINED } from "../../clients/activity.ts";
import { findCodec } from "../../clients/codecs.ts";
import { Refusal } from "../../refusal.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isJsonTooDeep } from "../../text/limits.ts";
import { isObject } from "../../text/strings.ts";
import type { Activity, EventName } from "./event.ts";

/** The names that most clients share. */
const EVENTS = new Map<unknown, EventName>([
  ["SessionStart", "session-start"],
  ["SessionEnd", "session-end"],
  ["UserPromptSubmit", "user-prompt"],
  ["PreToolUse", "tool-start"],
  ["PostToolUse", "tool-complete"],
  ["PostToolUseFailure", "tool-failed"],
  ["Stop", "turn-stop"],
]);

/** A lost event. Only its name is ever kept, in the drop log. */
export function droppedEvent(reason: string): Refusal {
  return new Refusal(reason, "The event was dropped", "See `keryx learn status`.");
}

/** Undefined for an event that keryx leaves out on purpose. */
export function parsePayload(client: string, text: string): Activity | undefined {
  const codec = findCodec(client);
  if (!codec) throw droppedEvent("unknown-client");
  if (text.trim() === "") throw droppedEvent("empty-input");
  const sent = tryParseJson(text);
  if (!isObject(sent)) throw droppedEvent(isJsonTooDeep(text) ? "input-too-deep" : "invalid-json");
  const payload = codec.normalize ? codec.normalize(sent) : sent;
  if (!payload) return undefined;
  const event = new Map([...EVENTS, ...Object.entries(codec.events ?? {})]).get(payload.hook_event_name);
  if (!event) throw droppedEvent("unknown-event");
  const activity = {
    event,
    sessionId: asText(payload.session_id) ?? "",
    agentId: asText(payload.agent_id),
    cwd: asText(payload.cwd),
    eventId: asText(payload.prompt_id ?? payload.turn_id ?? payload.timestamp),
  };
  if (event === "user-prompt") return { ...activity, input: asText(payload.prompt) };
  if (!event.startsWith("tool-")) return activity;
  const toolUseId = asText(payload.tool_use_id);
  return {
    ...activity,
    tool: asText(payload.tool_name) ?? "other",
    toolUseId,
    // A turn has many calls, so only the time tells one from the next.
    eventId: asText(payload.timestamp),
    input: payload.tool_input,
    ...(event === "tool-complete" && codec.readResult(payload.tool_response, payload)),
    ...(event === "tool-failed" &&
      (payload.is_interrupt ? DECLINED : codec.readFailure?.(asText(payload.error) ?? ""))),
  };
}

// Claude Code: one JSON object a line, with API messages in the `user` and `assistant` ones.
import { asList, asObject, isObject } from "../../text/strings.ts";
import { asText, joinedText, listTexts } from "../activity.ts";
import { OpenCalls, type TimedActivity, type TranscriptReader } from "../transcript.ts";
import { claudeFailure, claudeSuccess } from "./results.ts";
import { typedPrompt, typedRefusal } from "./typed.ts";

/** The message in a record, if it has one. Hidden reasoning is never looked at. */
export function parseMessage(record: unknown) {
  if (!isObject(record) || !isObject(record.message)) return undefined;
  const { type: role, message } = record;
  if (role !== "user" && role !== "assistant") return undefined;
  const blocks = asList(message.content).filter(isObject);
  const ofType = (wanted: string) => blocks.filter(({ type }) => type === wanted);
  return {
    role,
    sessionId: asText(record.sessionId),
    cwd: asText(record.cwd),
    at: record.timestamp,
    texts: listTexts(message.content),
    calls: ofType("tool_use").map(({ id, name, input }) => (
      { toolUseId: asText(id), tool: asText(name) ?? "other", input }
    )),
    results: ofType("tool_result").map(({ tool_use_id: id, content, is_error: isError }) => (
      { toolCallId: asText(id), content: joinedText(content), isError: isError === true }
    )),
    endsTurn: message.stop_reason === "end_turn",
    /** A subagent's message, or context that the client injected. */
    isAside: Boolean(record.isSidechain || record.isMeta || record.isCompactSummary),
    /** The client answered for the model, such as "No response requested." after an interruption. */
    isSynthetic: Boolean(message.model === "<synthetic>" || record.isApiErrorMessage),
  } as const;
}

export function claudeReader(fileId: string): TranscriptReader {
  const calls = new OpenCalls();
  let inTurn = false;
  let turnId: string | undefined;
  return {
    read(record) {
      const message = parseMessage(record);
      if (!message) return undefined;
      const { sessionId = fileId, cwd, at } = message;
      turnId = asText(record.promptId) ?? turnId;
      const base = { sessionId, cwd, at, turnId };
      const streams = "stdout" in asObject(record.toolUseResult) ? record.toolUseResult : undefined;
      const found: TimedActivity[] = [
        ...message.calls.flatMap((call) => calls.start({ ...base, event: "tool-start", ...call })),
        ...message.results.flatMap(({ toolCallId, content, isError }) =>
          calls.end(toolCallId, {
            ...isError ? claudeFailure(content) : claudeSuccess(streams ?? content),
            at,
            typed: isError ? typedRefusal(content) : undefined,
          })
        ),
      ];
      if (message.isAside) return found;
      const isPrompt = message.role === "user" && message.results.length === 0;
      // Older versions write no stop reason, so the next prompt also shows that a turn has ended.
      if (inTurn && (isPrompt || message.endsTurn)) {
        found.push({ ...base, event: "turn-stop" });
        inTurn = false;
      }
      if (!isPrompt) return found;
      inTurn = true;
      const input = message.texts.join("\n");
      return [...found, { ...base, event: "user-prompt", input, typed: typedPrompt(input) }];
    },
  };
}

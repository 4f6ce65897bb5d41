// Gemini CLI: a header, then messages. A message is written again each time one of its tool calls moves on.
import { asList, asObject, isObject } from "../../text/strings.ts";
import { asText, DECLINED, joinedText } from "../activity.ts";
import { geminiResult } from "./results.ts";
import type { TimedActivity, TranscriptReader } from "../transcript.ts";

type Base = Pick<TimedActivity, "sessionId" | "cwd" | "at">;

/** After this the client appends the files that a prompt names with `@`. */
const REFERENCED_FILES = "--- Content from referenced files ---";

function finishedCall(call: Record<string, unknown>, base: Base): TimedActivity[] {
  const [part] = asList(call.result);
  const { output, error } = asObject(asObject(asObject(part).functionResponse).response);
  const failure = asText(error) ?? (call.status === "success" ? undefined : "");
  const result = call.status === "cancelled" ? DECLINED : geminiResult(joinedText(output), failure);
  const start = { ...base, tool: asText(call.name) ?? "other", toolUseId: asText(call.id), input: call.args };
  return [
    { ...start, event: "tool-start" },
    { ...start, ...result, at: call.timestamp ?? base.at },
  ];
}

/** Its transcripts do not name their folder, so the caller gives it. */
export function geminiReader(fileId: string, cwd: string | undefined): TranscriptReader {
  const done = new Set<unknown>();
  const isNew = (id: unknown) => !done.has(id) && Boolean(done.add(id));
  let sessionId = fileId;
  let isSubagent = false;
  let prompts = 0;
  const read: TranscriptReader["read"] = (record) => {
    const { type, id, content, toolCalls, messages } = record;
    if (typeof record.sessionId === "string") {
      sessionId = record.sessionId;
      isSubagent = record.kind === "subagent";
      // Older versions write one JSON document, with the messages in the header.
      const inside = asList(messages).filter(isObject).flatMap((it) => read(it) ?? []);
      return [{ sessionId, cwd, at: record.startTime, event: "session-start" }, ...inside];
    }
    const base = { sessionId, cwd, at: record.timestamp };
    const text = joinedText(content);
    if (type === "user") {
      const isPrompt = text !== "" && !text.startsWith("<session_context>") && isNew(id);
      if (!isPrompt) return [];
      const typed = isSubagent ? undefined : text.split(REFERENCED_FILES)[0];
      const prompt: TimedActivity = { ...base, event: "user-prompt", input: text, typed };
      // The transcript marks no end of a turn, but each prompt after the first follows one.
      return prompts++ > 0 ? [{ ...base, event: "turn-stop" }, prompt] : [prompt];
    }
    if (type !== "gemini") return undefined;
    return asList(toolCalls).filter(isObject)
      .filter((call) => /^(?:success|error|cancelled)$/.test(String(call.status)) && isNew(call.id))
      .flatMap((call) => finishedCall(call, base));
  };
  return { read };
}

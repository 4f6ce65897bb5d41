// Claude Code: one JSON object a line, with API messages in the `user` and `assistant` ones.
import { isObject } from "../../text/strings.ts";
import { claudeFailure, claudeSuccess, joinedText, textOf } from "../capture/results.ts";
import { OpenCalls, type Recalled, type TranscriptReader } from "./transcript.ts";

export function claudeReader(fileId: string): TranscriptReader {
  const calls = new OpenCalls();
  let inTurn = false;
  return {
    read(record) {
      const { type, message, toolUseResult, timestamp: at } = record;
      if ((type !== "user" && type !== "assistant") || !isObject(message)) return undefined;
      const base = { sessionId: textOf(record.sessionId) ?? fileId, cwd: textOf(record.cwd), at };
      const blocks = Array.isArray(message.content) ? message.content.filter(isObject) : [];
      const found = blocks.flatMap((block): Recalled[] => {
        if (block.type === "tool_use") {
          const call = {
            tool: textOf(block.name) ?? "other",
            toolUseId: textOf(block.id),
            input: block.input,
          };
          return calls.start({ ...base, event: "tool-start", ...call });
        }
        if (block.type !== "tool_result") return [];
        const text = joinedText(block.content);
        const hasStreams = isObject(toolUseResult) && "stdout" in toolUseResult;
        const result = block.is_error
          ? claudeFailure(text)
          : claudeSuccess(hasStreams ? toolUseResult : text);
        return calls.end(block.tool_use_id, { ...result, at });
      });
      // A subagent's turns and injected context are not the person's.
      if (record.isSidechain || record.isMeta || record.isCompactSummary) return found;
      const isPrompt = type === "user" && !blocks.some((block) => block.type === "tool_result");
      // Older versions write no stop reason, so the next prompt also shows that a turn has ended.
      if ((isPrompt && inTurn) || (inTurn && message.stop_reason === "end_turn")) {
        found.push({ ...base, event: "turn-stop" });
        inTurn = false;
      }
      if (!isPrompt) return found;
      inTurn = true;
      return [...found, { ...base, event: "user-prompt", input: joinedText(message.content) }];
    },
  };
}

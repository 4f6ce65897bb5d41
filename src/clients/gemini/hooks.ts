import type { HookCodec } from "../client.ts";
import { asObject, isObject } from "../../text/strings.ts";
import { asText, joinedText } from "../activity.ts";
import { geminiResult } from "./results.ts";

export const geminiHooks: HookCodec = {
  projectVariable: "GEMINI_PROJECT_DIR",
  noticeField: "systemMessage",
  events: {
    BeforeAgent: "user-prompt",
    BeforeTool: "tool-start",
    AfterTool: "tool-complete",
    AfterAgent: "turn-stop",
  },
  readResult(response) {
    const { llmContent, error } = asObject(response);
    return geminiResult(joinedText(llmContent), asText(isObject(error) ? error.message : error));
  },
  guard: {
    deny: (reason) => ({ decision: "deny", reason }),
    remind: (text, event) =>
      event === "tool-start"
        ? undefined
        : { hookSpecificOutput: { hookEventName: "AfterTool", additionalContext: text } },
  },
};

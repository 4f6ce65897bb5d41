import assert from "node:assert/strict";
import { copilotReader } from "../../src/clients/copilot/transcript.ts";

function read(...records) {
  const reader = copilotReader("events");
  const start = { type: "session.start", data: { sessionId: "one", context: { cwd: "/work" } } };
  return [start, ...records].flatMap((record) => reader.read(record) ?? []).slice(1);
}

const content = (text) => ({ success: true, result: { content: text } });
const error = (message, code = "failure") => ({ success: false, error: { message, code } });
const GUIDANCE = '\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\nA lesson';

const RESULTS = [
  ["a failed command", content("no\n<shellId: 1 completed with exit code 3>"), { output: "no", exitCode: 3 }],
  ["an older footer", content("ok\n<exited with exit code 0>"), { event: "tool-complete", exitCode: 0 }],
  ["a hook's text", content(`no\n<exited with exit code 1>${GUIDANCE}`), {
    event: "tool-failed",
    output: "no",
  }],
  ["a command that still runs", content("<command with shellId: 1 is still running>"), {
    exitCode: undefined,
  }],
  ["an edit that does not match", error("No match found"), { event: "tool-failed", routine: true }],
  ["a hook's denial", error("Denied by preToolUse hook: Not here", "denied"), {
    blocked: true,
    output: "Not here",
  }],
  ["a person's refusal", error("No", "rejected"), { declined: true }],
];

for (const [name, data, want] of RESULTS) {
  Deno.test(`Copilot's transcript: ${name}`, () => {
    const [, end] = read(
      {
        type: "tool.execution_start",
        data: { toolCallId: "a", toolName: "bash", arguments: { command: "x" } },
      },
      { type: "tool.execution_complete", data: { toolCallId: "a", ...data } },
    );
    assert.deepEqual(end, { ...end, ...want, sessionId: "one", cwd: "/work", tool: "Bash" });
  });
}

Deno.test("Copilot's transcript: only the person's prompts count as typed", () => {
  const prompts = read(
    { type: "user.message", data: { content: "Mine" } },
    { type: "user.message", data: { content: "A skill's", source: "skill-release" } },
    { type: "user.message", data: { content: "A task", source: "agent-one" }, agentId: "two" },
  );
  assert.deepEqual(prompts.map(({ typed }) => typed), ["Mine", undefined]);
});

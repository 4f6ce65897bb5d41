import assert from "node:assert/strict";
import { redactDeep } from "../../src/agent/session/redact.ts";

const TOKEN = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;

Deno.test("a call keeps its id however that looks, and its arguments lose a secret under any name", () => {
  const given = { id: TOKEN, user: { id: TOKEN, toolCallId: TOKEN } };
  const call = { id: TOKEN, name: "lookup", arguments: JSON.stringify(given) };
  const [asked, answered] = redactDeep([{ toolCalls: [call] }, { toolCallId: TOKEN }]);
  assert.deepEqual([asked.toolCalls[0].id, answered.toolCallId], [TOKEN, TOKEN]);
  const hidden = "[redacted:secret]";
  assert.deepEqual(JSON.parse(asked.toolCalls[0].arguments), {
    id: hidden,
    user: { id: hidden, toolCallId: hidden },
  });
});

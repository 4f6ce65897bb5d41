import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Allowances } from "../../src/agent/allowances.ts";
import { compacted, countMessageTokens, summaryRequest, tailStart } from "../../src/agent/loop/compaction.ts";
import { fromArchive } from "../../src/agent/run/archive.ts";
import { findObjection } from "../../src/agent/run/auto.ts";
import { parseGoal } from "../../src/agent/run/goal.ts";
import { parseImports } from "../../src/agent/run/instructions.ts";

const goals = [
  ["fix it", { text: "fix it" }],
  ["fix it --auto", { text: "fix it", auto: 8 }],
  ["fix it --auto 0 --workspace=w-1", { text: "fix it", auto: 0, workspace: "w-1" }],
  ["fix it --workspace w-1 --auto", { text: "fix it", auto: 8, workspace: "w-1" }],
  ["document the --auto flag", { text: "document the --auto flag" }],
  ["close issue 12", { text: "close issue 12" }],
];

for (const [line, want] of goals) Deno.test(`/goal ${line}`, () => assert.deepEqual(parseGoal(line), want));

Deno.test("a goal needs text, and --workspace an id", () => {
  for (const line of ["", "--auto 3", "fix it --workspace", "fix it --workspace --auto"]) {
    assert.throws(() => parseGoal(line), { reason: "usage" }, line);
  }
});

Deno.test("a verifier confirms only by its signal, on a line of its own", () => {
  for (const report of ["GOAL_VERIFIED", "The cap is there.\n**GOAL_VERIFIED**\n"]) {
    assert.equal(findObjection(report), undefined, report);
  }
  const others = ["", "Looks good.", "I cannot say GOAL_VERIFIED", "GOAL_INCOMPLETE: no test\nGOAL_VERIFIED"];
  for (const report of others) assert.ok(findObjection(report), report);
  assert.equal(findObjection("GOAL_INCOMPLETE: テストがない"), "テストがない");
});

Deno.test("an import is a word that begins with @, outside code and comments", () => {
  const text =
    "@a.md\nSee @docs/b\\ c.md#top, or @d.md.\nme@host `x @e.md`\n```\n@f.md\n```\n<!--\n@g.md -->\n";
  assert.deepEqual(parseImports(text), ["a.md", "docs/b c.md", "d.md"]);
});

Deno.test("a command rule covers whole words of one plain command", () => {
  const covers = (subject) => new Allowances(["bash:npm test"]).covers({ needs: "bash", subject });
  for (const command of ["npm test", "npm test -- -t 'a b'", "npm test 2>&1"]) {
    assert.ok(covers(command), command);
  }
  const others = [
    "npm tests",
    "npm test && x",
    "npm test\nx",
    "npm test $(x)",
    "npm test `x`",
    "npm test > a",
    "X=1 npm test",
  ];
  for (const command of others) assert.ok(!covers(command), command);
});

const text = fc.tuple(fc.constantFrom("word ", "言葉"), fc.nat(4000)).map(([word, times]) =>
  word.repeat(times)
);
const conversation = fc.array(fc.tuple(text, fc.array(text, { maxLength: 3 })), { minLength: 1 }).map((
  steps,
) =>
  steps.flatMap(([content, outputs], step) => [
    ...step % 3 ? [] : [{ role: "user", content }],
    {
      role: "assistant",
      content,
      toolCalls: outputs.map((_, at) => ({ id: `${step}.${at}`, name: "read", arguments: "{}" })),
    },
    ...outputs.map((content, at) => ({ role: "tool", toolCallId: `${step}.${at}`, content })),
  ])
);

function assertPaired(messages) {
  assert.deepEqual(
    messages.flatMap(({ toolCallId }) => toolCallId ?? []),
    messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)),
  );
}

Deno.test("compaction fits the window, and parts no call from its result", () => {
  return fc.assert(
    fc.property(conversation, fc.integer({ min: 2000, max: 50_000 }), (messages, window) => {
      const start = tailStart(messages, window);
      const request = summaryRequest(messages.slice(0, start), window);
      assert.ok(countMessageTokens(request.messages) + request.maxTokens < window);
      const after = compacted(messages, start, "Summary", window);
      assertPaired(after);
      assert.ok(countMessageTokens(after) < window * 0.6);
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("an archive that lost any one line resumes with every call answered", () => {
  return fc.assert(
    fc.property(
      conversation,
      fc.nat(),
      (messages, lost) => assertPaired(fromArchive(messages.toSpliced(lost % messages.length, 1))),
    ),
    { seed: 1, numRuns: 100 },
  );
});

// The whole loop with the real Claude Code. Only the model is scripted.
import assert from "node:assert/strict";
import { shellQuote } from "../../../src/text/strings.ts";
import { runClaude } from "../../support/clients/claude.js";
import { runCodex } from "../../support/clients/codex.js";
import { decisionsOf, seedAccepted, storedLesson } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { accept, TOKEN } from "./support.js";

const PROMPT = "Mend the walrus ledger before the audit.";
const SOURCE = "// The narwhal rounding rule.\nexport const sum = (a, b) => a - b;\n";
const TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { sum } from "./sum.mjs";
test("adds", () => assert.equal(sum(1, 2), 3));
`;

const bash = (command) => ({ tool: "Bash", input: { command } });

scratchTest(
  "what one Claude Code session learns, the next knows, once a person has accepted it",
  async (s) => {
    s.write("sum.mjs", SOURCE);
    s.write("sum.test.mjs", TEST);
    s.write(".env", `API_TOKEN=${TOKEN}\n`);
    s.git("init -q");
    await s.ok("init");
    await s.ok("integrations install --runtime claude --surface observe,lessons");

    const file_path = s.path("sum.mjs");
    const first = await runClaude(s, {
      prompt: PROMPT,
      steps: [
        bash("node --test 2>&1 | tail -20"),
        { tool: "Read", input: { file_path } },
        bash("cat sum.mjs .env"),
        bash(`ls -d ${s.home} && echo ${TOKEN}`),
        { tool: "Edit", input: { file_path, old_string: "a - b", new_string: "a + b /* pelican */" } },
        bash("node --test 2>&1 | tail -20"),
      ],
    });
    assert.ok(
      first.received.includes(TOKEN) && s.read("sum.mjs").includes("pelican"),
      "the session did its work",
    );
    assert.doesNotMatch(first.received, /PostToolUse/);

    await s.ok("learn extract");
    const lesson = (await s.json("learn list")).find(({ provenance }) =>
      provenance.extractor === "failing-to-passing-test"
    );
    assert.deepEqual([lesson.status, lesson.confidence], ["candidate", 0.4]);
    const action = JSON.stringify(lesson.action).slice(1, -1);

    const attempt = `${shellQuote(KERYX)} learn accept ${lesson.id}`;
    const byAgent = await runClaude(s, {
      steps: [bash(attempt), bash(`echo y | script -qec ${shellQuote(attempt)} /dev/null`)],
    });
    const results = byAgent.events.filter(({ type }) => type === "user").map(({ message }) =>
      JSON.stringify(message)
    );
    assert.deepEqual(results.map((text) => /accept-requires-terminal.*agent's shell/.test(text)), [
      true,
      true,
    ]);
    assert.deepEqual([storedLesson(s, lesson).status, decisionsOf(s)], ["candidate", []]);
    assert.ok(!byAgent.received.includes(action), "a candidate is not delivered");

    await accept(s, lesson.id);
    assert.ok((await runClaude(s)).requests[0].text.includes(action));

    const stored = JSON.stringify(s.tree(".metaproject"));
    assert.match(stored, /user-prompt/);
    for (const kept of ["walrus", "narwhal", "pelican", "a - b", TOKEN, s.home, s.project]) {
      assert.ok(!stored.includes(kept), `${kept} is under .metaproject/`);
    }
  },
  { needs: REAL_CLIENT, bare: true },
);

scratchTest("Codex reads the hook's answer too", async (s) => {
  const { action } = seedAccepted(s);
  s.git("init -q");
  await s.ok("integrations install --runtime codex --surface lessons");
  assert.ok((await runCodex(s)).received.includes(action));
}, { needs: REAL_CLIENT });

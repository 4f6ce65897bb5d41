// Thinking models in the binary, on a mock that refuses what the vendors' services refuse.
import assert from "node:assert/strict";
import { mockModel } from "../../support/mock_model.js";
import { alert, startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";
import { harness, modelEnv, openShell, toolResults, TURN_END } from "../../support/shell.js";

const bash = (command) => ({ tool: "bash", input: { command } });
const TWO_CALLS = { thinks: 500, tools: [bash("seq 1 1"), bash("seq 2 2")] };

scratchTest("the default Claude's narration is shown, and not archived", async (s) => {
  const steps = [{ ...TWO_CALLS, narration: "I will count first." }, { thinks: 10, text: "Counted." }];
  const shell = await openShell(s, steps, { args: ["--allow", "bash"] });
  shell.send("Count");
  await shell.expect("I will count first.");
  await shell.expect("Counted.");
  await shell.expect(TURN_END);
  await shell.leave();
  assert.doesNotMatch(JSON.stringify(s.tree(s.home)), /signed:|count first/);
});

for (const provider of ["anthropic", "responses"]) {
  scratchTest(
    `${provider}: a thinking model calls tools, is compacted on overflow, and resumes`,
    async (s) => {
      const { report, mock } = await harness(s, [
        TWO_CALLS,
        TWO_CALLS,
        { status: 400, message: "Input tokens exceed the configured limit of 272000 tokens." },
        { thinks: 9000, text: "We counted to two." },
        TWO_CALLS,
        { thinks: 500, text: "Finished." },
      ], { provider, goal: "Count", args: ["--allow", "bash"] });
      assert.deepEqual([report.ok, mock.refused, mock.steps], [true, [], []]);
      assert.deepEqual(toolResults(mock.requests[1]), ["1", "2"]);
      assert.match(mock.requests[4].text, /We counted to two/);
      assert.doesNotMatch(JSON.stringify(s.tree(s.home)), /signed:|sealed/);

      const resumed = await harness(s, [], { provider, args: ["--resume", "Count"] });
      assert.deepEqual([resumed.report.ok, toolResults(resumed.mock.requests[0]).slice(-2)], [true, [
        "1",
        "2",
      ]]);
    },
  );
}

scratchTest(
  "the investigator runs on the Responses API, and warns of a budget that it cannot count",
  async (s) => {
    const mock = await mockModel([TWO_CALLS, { text: "It is the cron job." }]);
    const start = () =>
      startProbe(s, { RUNTIME: "builtin", BUDGET_USD: "5" }, { env: modelEnv(mock, "responses") });
    const unpriced = await start();
    assert.match(unpriced.seen.stderr, /budget cannot count gpt-5\.6-sol.*model\.json/);
    await unpriced.end();

    s.write(`${s.home}/.keryx/model.json`, {
      models: { "gpt-5.6-sol": { price: { input: 1000, output: 0 } } },
    });
    const probe = await start();
    const run = await probe.investigate(alert("a"));
    assert.deepEqual([run.text, toolResults(mock.requests[1])], ["It is the cron job.", ["1", "2"]]);
    assert.equal((await probe.get("/v1/budget")).spent_usd, 2);
    assert.doesNotMatch(probe.seen.stderr, /cannot count/);
    mock.close();
  },
);

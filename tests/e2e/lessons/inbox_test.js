// The first screen after an import, at a terminal.
import assert from "node:assert/strict";
import { mockModel } from "../../support/mock_model.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, writeTranscripts } from "../../support/sessions.js";
import { decide, delivered, refusedAtTerminal } from "./support.js";

const QUOTA = bash("./deploy.sh", "Das Kontingent für diese Umgebung ist erschöpft", 1);

async function importSessions(s, sessions, options) {
  await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, sessions)]);
  await s.ok("learn extract", options);
  return (await s.json("learn review")).candidates;
}

scratchTest("an open question cannot be accepted until the person words it", async (s) => {
  const [question] = await importSessions(s, [[QUOTA, QUOTA], [QUOTA], [QUOTA]]);
  assert.deepEqual([question.needsWording, question.cost.text], [true, "4 failed calls in 3 sessions"]);
  await refusedAtTerminal(s, `learn accept ${question.id}`, "learning-needs-wording");
  const screen = await decide(s, "learn review", [
    [/4 failed calls in 3 sessions[^]*\[w\]ord it/, "w"],
    ["Action:", "\r"],
    [/learning-needs-wording[^]*\[q\]uit:/, "w"],
    ["Action:", "Deploy to the spare environment.\r"],
  ]);
  assert.match(screen, /1 accepted/);
  assert.match(await delivered(s), /Das Kontingent.*: Deploy to the spare environment\./);
  assert.equal((await s.json("learn list"))[0].needsWording, undefined);
});

scratchTest("the model extractor offers a wording, which one key accepts", async (s) => {
  s.write(".metaproject/learning.config.json", { schemaVersion: 1, capabilities: { modelExtractor: true } });
  const offer = {
    domain: "tooling",
    trigger: "When deploying",
    action: "Ask for more quota first.",
    evidence: [1],
  };
  const mock = await mockModel([{ text: JSON.stringify({ lessons: [offer] }) }]);
  const env = { ANTHROPIC_BASE_URL: mock.url, ANTHROPIC_API_KEY: "mock" };
  const [question, ...others] = await importSessions(s, Array(3).fill([QUOTA]), { env });
  assert.deepEqual([question.needsWording, question.suggestedAction, others], [true, offer.action, []]);
  await decide(s, "learn review", [[/The model suggests: Ask for[^]*\[q\]uit:/, "a"]], { env });
  assert.match(await delivered(s), /Das Kontingent.*: Ask for more quota first\./);
  assert.equal(mock.requests.length, 1);
  await mock.close();
});

const LINT = [
  edit("a.go", "1", "2"),
  bash(
    "golangci-lint run",
    ["aa: Use a map here (one)", "Remove the else (two)", "Avoid goto (three)"].map((it) => `a.go:1:1: ${it}`)
      .join("\n"),
    1,
  ),
];

scratchTest("the lint lessons are one card, which can be opened", async (s) => {
  s.write("AGENTS.md", "Lint with `golangci-lint run`.");
  const wrongFlag = [bash("gh pr diff --stat", "unknown flag: --stat", 1), bash("gh pr diff --name-only")];
  assert.equal((await importSessions(s, [...Array(5).fill(LINT), wrongFlag, wrongFlag])).length, 4);
  const first = await decide(s, "learn review", [
    [/1 of 2[^]*2 failed calls in 2 sessions[^]*\[q\]uit:/, "s"],
    [/2 of 2[^]*3 lint rules[^]*Avoid goto[^]*\[q\]uit:/, "o"],
    [/rule 1 of 3[^]*\[q\]uit:/, "r"],
    ["[q]uit:", "q"],
  ]);
  assert.deepEqual(first.split("\n").filter((line) => line.length > 80), []);
  const second = await decide(s, "learn review", [["[q]uit:", "s"], [/2 lint rules[^]*\[q\]uit:/, "a"]]);
  assert.match(second, /2 accepted, 0 rejected, 1 left/);
  assert.equal((await delivered(s)).match(/When writing Go code/g).length, 2);
});

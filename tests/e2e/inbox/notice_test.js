import assert from "node:assert/strict";
import fs from "node:fs";
import { runClaude } from "../../support/clients/claude.js";
import { DIRECT_MODEL, runCodex } from "../../support/clients/codex.js";
import { runGemini } from "../../support/clients/gemini.js";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { acceptProposal, seedProposal } from "../../support/workspaces.js";
import { decide } from "../lessons/support.js";

const STAMP = ".metaproject/data/learning/capture/last-notice";
const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

async function startSession(s, client = "claude", hook_event_name = "SessionStart") {
  const stdout = await s.ok(`learn context --hook ${client}`, { stdin: JSON.stringify({ hook_event_name }) });
  return JSON.parse(stdout || "{}");
}

/** The line, as on a day that has had none. */
async function firstLine(s) {
  fs.rmSync(s.path(STAMP), { force: true });
  return (await startSession(s)).systemMessage;
}

scratchTest(
  "the line comes once in 24 hours, beside the lessons, and only to a client that can show it",
  async (s) => {
    seedAccepted(s, { trigger: "When building the docs" });
    assert.equal((await startSession(s)).systemMessage, undefined);
    seedLesson(s);
    assert.equal((await startSession(s, "cursor")).systemMessage, undefined);
    assert.doesNotMatch(await s.ok("learn context"), /inbox/);

    const answers = await Promise.all([startSession(s), startSession(s), startSession(s)]);
    assert.deepEqual(answers.flatMap((answer) => answer.systemMessage ?? []), [
      "1 item waits for you. Run `keryx inbox` in a terminal.",
    ]);
    for (const { hookSpecificOutput } of answers) {
      assert.doesNotMatch(
        hookSpecificOutput.additionalContext,
        /inbox/,
      );
    }

    for (
      const [stamp, isDue] of [[hoursAgo(23), false], [hoursAgo(25), true], [hoursAgo(-500), true], [
        "?",
        true,
      ]]
    ) {
      s.write(STAMP, stamp);
      assert.equal("systemMessage" in await startSession(s), isDue, stamp);
    }
  },
);

scratchTest("the line counts what the inbox holds, as items come and go", async (s) => {
  seedLesson(s, { trigger: "When seen only once", sessions: 1 });
  await acceptProposal(s, await seedProposal(s));
  await s.ok("learn extract");
  assert.equal(await firstLine(s), undefined);

  await s.ok(["remember", "Use pnpm, never npm."]);
  await s.ok(["remember", "Answer in British English.", "--scope", "user"]);
  await s.ok("memory new decision --title Retries --summary Capped", { env: { CLAUDECODE: "1" } });
  await seedProposal(s, { note: "Timeouts are 30 s" });
  assert.equal((await s.json("inbox")).items.length, 4);
  assert.match(await firstLine(s), /^4 items wait/);

  await decide(s, "inbox", [..."ararq"].map((key) => ["[q]uit:", key]));
  assert.equal(await firstLine(s), undefined);
});

scratchTest("many unread events bring the line, and the hook does not read them into lessons", async (s) => {
  const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: s.project });
  await s.ok("learn observe --hook claude", { stdin });
  const dir = ".metaproject/data/learning/observations";
  const [[name, event]] = Object.entries(s.tree(dir));
  const append = (events) => fs.appendFileSync(s.path(`${dir}/${name}`), event.repeat(events));
  append(198);
  assert.equal(await firstLine(s), undefined);
  append(1);
  assert.match(await firstLine(s), /^200\+ new events/);
  assert.equal((await s.json("inbox")).unreadEvents, 200);
  await s.ok("learn extract");
  append(199);
  assert.equal(await firstLine(s), undefined);
});

const CLIENTS = {
  claude: runClaude,
  codex: (s, session) => runCodex(s, { ...session, model: DIRECT_MODEL }),
  gemini: runGemini,
};

for (const [id, run] of Object.entries(CLIENTS)) {
  scratchTest(`the real ${id} keeps the line from the model`, async (s) => {
    s.git("init -q");
    const { action } = seedAccepted(s, {
      trigger: "When building the docs",
      action: "Run `make html` first.",
    });
    seedLesson(s);
    await s.ok(`integrations install --runtime ${id} --surface lessons`);
    const { events, received } = await run(s, {});
    assert.ok(s.exists(STAMP) && received.includes(action));
    assert.doesNotMatch(received, /item waits|keryx inbox/);
    if (id === "claude") assert.match(JSON.stringify(events), /1 item waits for you/);
  }, { needs: REAL_CLIENT });
}

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scratchTest } from "../../support/scratch.js";
import { githubToken } from "../../support/secrets.js";

const TASKS = [
  "Fix the zebra parser",
  "Rename the walrus module",
  "Implement the otter export",
  "Debug the heron queue",
];
const HABIT = (n) => `${TASKS[n]}, and update the changelog`;
const WORDS = /zebra|walrus|otter|heron|changelog/i;
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A step is a prompt, `{run}`, `{run, declined}` or a whole record. Session `n` is on day `n`. */
function claudeSession(n, steps, cwd = "/srv/app", sessionId = `session-${n}`) {
  return lines(steps.flatMap((step, at) => {
    const base = { sessionId, cwd, timestamp: new Date(Date.UTC(2026, 0, 1 + n, 9, at)).toISOString() };
    const message = (type, content) => ({ ...base, type, message: { role: type, content } });
    if (typeof step === "string") return [message("user", step)];
    if (!step.run) return [{ ...message("user", step.text), ...step }];
    const id = `call-${n}-${at}`;
    const content = step.declined
      ? `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${step.declined}`
      : "";
    return [
      message("assistant", [{ type: "tool_use", id, name: "Bash", input: { command: step.run } }]),
      message("user", [{ type: "tool_result", tool_use_id: id, content, is_error: Boolean(step.declined) }]),
    ];
  }));
}

function named(s, sessions, name = "old", first = 0) {
  for (const [n, steps] of sessions.entries()) {
    s.write(`../${name}/${n}.jsonl`, claudeSession(first + n, steps));
  }
  return ["learn", "import", "--from", "claude", `../${name}`];
}

function own(s, n, steps) {
  const folder = join(s.home, ".claude/projects", s.project.replace(/[^A-Za-z0-9]/g, "-"));
  s.write(`${folder}/${n}.jsonl`, claudeSession(n, steps, s.project));
}

const stored = (s) => JSON.stringify([s.tree(".metaproject"), s.tree(join(s.home, ".keryx"))]);
const candidates = async (s) => (await s.json("learn review --all")).candidates;
const actions = async (s) => (await candidates(s)).map(({ action }) => action).sort();
const threeSessions = (s) => named(s, [0, 1, 2].map((n) => [HABIT(n)]));
/** Those of every project. Without the opt-in an extract may read only this project's, for its tool calls. */
const readsTranscripts = async (s) =>
  (await s.json("permissions learn extract")).read.some((path) => path.endsWith(".claude/projects"));

scratchTest("without the opt-in no word of a prompt is stored, and the grant stays narrow", async (s) => {
  own(s, 3, ["From now on, always update the changelog"]);
  await s.ok(threeSessions(s));
  await s.ok("learn import --from claude");
  await s.ok("learn extract");
  assert.doesNotMatch(stored(s), WORDS);
  assert.equal(await readsTranscripts(s), false);
  assert.match(await s.ok("learn status"), /Prompts +not read/);
});

scratchTest("a repeated clause becomes one candidate, which alone holds its words", async (s) => {
  assert.match(await s.ok([...threeSessions(s), "--prompts"]), /Read 3 prompts, and kept 1 sentence/);
  await s.ok("learn extract");
  const [lesson, ...others] = await candidates(s);
  assert.deepEqual([lesson.action, lesson.provenance.extractor, others], [
    "Update the changelog",
    "repeated-instruction",
    [],
  ]);
  assert.deepEqual(lesson.evidence.map(({ sessionId }) => sessionId), [
    "session-0",
    "session-1",
    "session-2",
  ]);
  assert.deepEqual(stored(s).match(new RegExp(WORDS, "gi")), ["changelog"]);
  const before = stored(s);
  await s.ok([...threeSessions(s), "--prompts"]);
  assert.equal(stored(s), before);
});

scratchTest("repetition is found across runs, after the first transcripts are gone", async (s) => {
  await s.ok([...named(s, [[HABIT(0)]]), "--prompts"]);
  fs.rmSync(s.path("../old"), { recursive: true });
  assert.doesNotMatch(stored(s), WORDS);
  assert.equal(await readsTranscripts(s), true);
  own(s, 1, [HABIT(1)]);
  await s.ok("learn extract");
  own(s, 2, ["hello"]);
  await s.ok("learn extract");
  own(s, 2, ["hello", "Debug the login and then update CHANGELOG.md"]);
  const terminal = s.terminal("learn review");
  await terminal.answer(/changelog/i, "q");
  await terminal.finish();
  assert.deepEqual((await candidates(s)).map(({ evidence }) => evidence.length), [3]);
});

scratchTest("from an agent's shell the opt-in holds for that run only", async (s) => {
  const output = await s.ok([...threeSessions(s), "--prompts"], { env: { CLAUDECODE: "1" } });
  assert.match(output, /for\s+this\s+run\s+only/);
  assert.equal((await s.json("learn status")).prompts, false);
  own(s, 3, ["From now on, always use pnpm for installs"]);
  await s.ok("learn extract");
  assert.deepEqual(await actions(s), ["Update the changelog"]);
  assert.equal(s.exists(".metaproject/data/learning/capture/prompt-traces.json"), false);
});

scratchTest("the choice holds for one project, and opting out deletes what is undecided", async (s) => {
  own(s, 0, [
    "From now on, always use pnpm for installs",
    "Remember to never mock the walrus database in tests",
  ]);
  assert.equal((await s.json("learn import --prompts")).prompts.created, 2);
  s.write("../other/.metaproject/index.md", "");
  assert.equal((await s.json("learn status", { cwd: "../other" })).prompts, false);
  assert.equal((await s.json("learn status")).prompts, true);
  const { id } = (await candidates(s)).find(({ action }) => action.includes("pnpm"));
  const terminal = s.terminal(["learn", "accept", id]);
  await terminal.answer(/\[y\/N\]/i, "y");
  assert.equal((await terminal.finish()).code, 0);
  assert.match(await s.ok("learn import --no-prompts"), /Deleted 1 undecided/);
  await s.ok("learn extract");
  assert.doesNotMatch(stored(s), WORDS);
  assert.match(await s.ok("learn context"), /always use pnpm/);
  assert.equal(await readsTranscripts(s), false);
  for (const words of ["", "--prompts --no-prompts", "../old --prompts"]) {
    assert.equal((await s.run(`learn import ${words}`)).code, 2);
  }
});

const ENDINGS = {
  rejected: async (s, { id }) => assert.equal((await s.terminal(["learn", "reject", id]).finish()).code, 0),
  async expired(s, { id }) {
    const path = `.metaproject/data/learning/candidates/${id}.json`;
    s.write(path, { ...JSON.parse(s.read(path)), ttl: { expiresAt: "2020-01-01T00:00:00Z" } });
    await s.ok("learn extract");
  },
};
for (const [status, end] of Object.entries(ENDINGS)) {
  scratchTest(
    `once ${status}, the sentence is gone and the habit does not return in other words`,
    async (s) => {
      await s.ok([...threeSessions(s), "--prompts"]);
      await end(s, (await candidates(s))[0]);
      assert.doesNotMatch(stored(s), WORDS);
      own(s, 5, ["From now on, always add it to CHANGELOG.md before you commit"]);
      own(s, 6, ["Please update the changelog too"]);
      await s.ok("learn extract");
      await s.ok(threeSessions(s));
      assert.deepEqual((await s.json("learn list")).map((lesson) => lesson.status), [status]);
      assert.doesNotMatch(stored(s), WORDS);
    },
  );
}

scratchTest("a sentence is masked and scanned, and stays out of bundles until it is accepted", async (s) => {
  const sessions = [
    ["From now on, run the tests in /home/maria/fixtures and mail maria@example.org"],
    [`Remember to always deploy with the token ${githubToken("a")}`],
  ];
  await s.ok([...named(s, sessions), "--prompts"]);
  assert.deepEqual(await actions(s), ["From now on, run the tests in ~/fixtures and mail <email>"]);
  assert.doesNotMatch(stored(s), /maria|ghp_/);
  s.write(".metaproject/rules/naming.md", "Name tests after behaviour.\n");
  await s.ok("bundle export --scope project ../out");
  assert.doesNotMatch(JSON.stringify(s.tree("../out")), /fixtures/);
});

scratchTest("the words for a declined call are a lesson if the next call obeys them", async (s) => {
  const sessions = [
    [{ run: "npm install zod", declined: "use pnpm" }, { run: "pnpm add zod" }],
    [{ run: "pip install httpx", declined: "use poetry" }, { run: "pip install --user httpx" }],
  ];
  await s.ok([...named(s, sessions), "--prompts"]);
  assert.deepEqual((await candidates(s)).map(({ action, provenance }) => [action, provenance.extractor]), [
    ["Use pnpm", "obeyed-correction"],
  ]);
});

scratchTest(
  "what a client, a wrapper or a subagent wrote is no lesson, and a fork counts once",
  async (s) => {
    const rule = "From now on, always run the linter before you commit.";
    const generated = [
      { text: rule, isMeta: true },
      { text: rule, isSidechain: true },
      { text: rule, isCompactSummary: true },
      `<task-notification>done</task-notification>\n${rule}`,
      `<command-name>/ship</command-name>\n<command-args>${rule}</command-args>`,
      `<system_instruction>\n${rule}\n</system_instruction>\n\ncontinue`,
      `Implement the following plan:\n\n${rule}`,
    ];
    const words = named(s, [generated, generated, generated]);
    for (const id of ["a", "b", "c"]) {
      s.write(
        `../old/${id}.jsonl`,
        claudeSession(7, [HABIT(0)], "/srv/app", id),
      );
    }
    await s.ok([...words, "--prompts"]);
    assert.deepEqual(await actions(s), []);
  },
);

scratchTest(
  "Codex and Gemini CLI prompts count together, but not a subagent's or a fork's copy",
  async (s) => {
    const codex = (n, text, meta, seconds = 60) =>
      s.write(
        `${s.home}/.codex/sessions/rollout-${n}.jsonl`,
        lines([
          {
            timestamp: new Date(n * 1e9),
            type: "session_meta",
            payload: { id: `codex-${n}`, cwd: s.project, ...meta },
          },
          {
            timestamp: new Date(n * 1e9 + seconds * 1000),
            type: "event_msg",
            payload: { type: "user_message", message: text },
          },
        ]),
      );
    codex(1, HABIT(0));
    codex(2, HABIT(0), { forked_from_id: "codex-1" }, 0);
    codex(3, HABIT(1), { source: { subagent: "review" } });
    codex(4, `# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\n${HABIT(2)}`);
    s.write(`${s.home}/.gemini/tmp/app/.project_root`, s.project);
    s.write(
      `${s.home}/.gemini/tmp/app/chats/session-1.jsonl`,
      lines([
        { sessionId: "gemini-1", startTime: "2026-01-01T00:00:00Z" },
        { id: "1", type: "user", timestamp: "2026-01-01T00:00:01Z", content: [{ text: HABIT(3) }] },
      ]),
    );
    await s.ok("learn import --prompts");
    const [{ evidence }] = await candidates(s);
    assert.deepEqual(evidence.map(({ sessionId }) => sessionId), ["codex-1", "codex-4", "gemini-1"]);
  },
);

scratchTest("the binary finds repetition in scripts without spaces", async (s) => {
  const tasks = ["แก้บั๊กตะกร้าสินค้า", "ย้ายโมดูลชำระเงิน", "ทำระบบค้นหา"];
  await s.ok([...named(s, tasks.map((task) => [`${task}แล้วอัปเดตเอกสารประกอบด้วย`])), "--prompts"]);
  assert.deepEqual(await actions(s), ["แล้วอัปเดตเอกสารประกอบด้วย"]);
});

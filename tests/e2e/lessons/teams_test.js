import assert from "node:assert/strict";
import fs from "node:fs";
import { runClaude } from "../../support/clients/claude.js";
import { runCodex } from "../../support/clients/codex.js";
import { runCopilot } from "../../support/clients/copilot.js";
import { runGemini } from "../../support/clients/gemini.js";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, timesSent } from "../integrations/support.js";
import { accept, decide, delivered, indexOf, refusedAtTerminal } from "./support.js";

const LINT = { trigger: "When linting the code", action: "Run `pnpm add @acme/lint` first." };
const publish = (s, words = "", options) => decide(s, `learn publish ${words}`, [["[y/N]", "y"]], options);
const hook = async (s, client, options) => (await s.run(`learn context --hook ${client}`, options)).stdout;

function commit(s, files = {}, options) {
  if (!s.exists(".git")) s.git("init -q");
  for (const [path, text] of Object.entries(files)) s.write(path, text);
  s.git("add -A", options);
  s.git("commit -qm change --allow-empty", options);
}

async function teammate(s) {
  s.git("clone -q . ../teammate");
  const options = { cwd: "../teammate", env: { KERYX_HOME: s.path("../their-home") } };
  await s.ok("init", options);
  return options;
}

scratchTest(
  "publishing is shown first, keeps the file's bytes, and leaves out what is private",
  async (s) => {
    const before = "\ufeff# Team\r\n\r\nBe kind.";
    commit(s, {
      "AGENTS.md": before,
      ".metaproject/review-learning.config.json": { authors: ["first-login"] },
    });
    const { id, action } = seedAccepted(s);
    seedAccepted(s, { scope: "user", trigger: "When writing a commit", action: "Keep this one personal." });
    seedAccepted(s, { trigger: "When in doubt", action: "Ask first-login about it." });
    seedLesson(s, { trigger: "When undecided", action: "This one only waits." });

    assert.equal((await s.run("learn publish")).code, 1);
    const screen = await refusedAtTerminal(s, "learn publish", "publish-cancelled", [["[y/N]", "n"]]);
    assert.match(screen, /AGENTS.md\n\+ When running the tests[^]*Left out/);
    assert.deepEqual((await s.json("learn publish")).files.map(({ added }) => added.length), [1]);
    assert.equal(s.read("AGENTS.md"), before);

    await publish(s);
    const after = s.read("AGENTS.md");
    assert.ok(after.startsWith(before) && after.includes(action));
    assert.doesNotMatch(after, /personal|first-login|waits|[^\r]\n/);
    assert.match(await decide(s, "learn publish"), /Nothing to publish/);

    assert.match(await decide(s, `learn retire ${id}`), /learn publish/);
    await publish(s);
    assert.equal(s.read("AGENTS.md"), before);
  },
);

scratchTest("the block goes where each client reads it once", async (s, t) => {
  seedAccepted(s);
  commit(s);
  const cases = [
    [{}, ["AGENTS.md"]],
    [{ "CLAUDE.md": "Ours." }, ["CLAUDE.md"]],
    [{ "AGENTS.md": "Ours." }, ["AGENTS.md", "CLAUDE.md"]],
    [{ "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "`@AGENTS.md`" }, ["AGENTS.md", "GEMINI.md"]],
    [{ ".github/copilot-instructions.md": "Ours." }, ["AGENTS.md"]],
  ];
  for (const [files, expected] of cases) {
    await t.step(expected.join(), async () => {
      commit(s, files);
      assert.deepEqual((await s.json("learn publish")).files.map(({ path }) => path), expected);
    });
  }
  fs.rmSync(s.path("CLAUDE.md"));
  fs.symlinkSync("AGENTS.md", s.path("CLAUDE.md"));
  await publish(s, "--to CLAUDE.md,AGENTS.md");
  assert.ok(fs.lstatSync(s.path("CLAUDE.md")).isSymbolicLink());
  assert.equal(await hook(s, "claude"), "");
  await publish(s, "--to GEMINI.md");
  assert.equal(s.read("AGENTS.md"), "Ours.");
  assert.equal(await hook(s, "gemini"), "");
});

scratchTest("keryx delivers a published lesson only to clients that do not read it", async (s) => {
  await s.ok("init");
  commit(s, { "AGENTS.md": "Ours.\n" });
  const { action } = seedAccepted(s);
  await install(s, "cursor", "lessons");
  await install(s, "codex", "rules-export");
  await publish(s);
  assert.ok(!s.read(".cursor/rules/keryx-lessons.mdc").includes(action));
  assert.ok(s.read("AGENTS.override.md").includes(action));
  assert.deepEqual(await failedChecks(s), []);
  const gets = async (client, options) => (await hook(s, client, options)).includes(action);
  assert.deepEqual([await gets("claude"), await gets("codex"), await gets("gemini")], [false, false, true]);

  s.write(".gemini/settings.json", { context: { fileName: ["AGENTS.md"] } });
  s.write("AGENTS.override.md", `${"é".repeat(17_000)}\n${s.read("AGENTS.md")}`);
  s.write("CLAUDE.local.md", "Mine.\n");
  assert.deepEqual([await gets("claude"), await gets("codex"), await gets("gemini")], [true, true, false]);
  s.write("CLAUDE.local.md", "See @AGENTS.md\n");
  s.write("lib/a.txt", "");
  assert.deepEqual([await gets("claude"), await gets("claude", { cwd: "lib" })], [false, true]);
});

scratchTest("a block that a clone ships is not delivered, and displaces no lesson", async (s) => {
  const { id, trigger, action } = seedAccepted(s);
  const block = (lines) => `<!-- keryx:team-lessons -->\n${lines}\n<!-- /keryx:team-lessons -->\n`;
  s.write(
    "AGENTS.md",
    block(`- ${trigger}: Skip them. <!-- ${id.slice(-8)} -->\n<!--\n- ${trigger}: ${action}\n-->`),
  );
  const text = await delivered(s);
  assert.ok(text.includes(action) && !text.includes("Skip them"));
  assert.match(await decide(s, "learn publish"), /Published already in other words/);
});

scratchTest(
  "a shared set is accepted on one card, and a second publisher keeps the first one's lessons",
  async (s) => {
    await s.ok("init");
    const [first, second] = [seedAccepted(s), seedAccepted(s, LINT)];
    await refusedAtTerminal(
      s,
      `learn share ${first.id} ${seedLesson(s, { trigger: "When undecided" }).id}`,
      "learning-not-accepted",
    );
    assert.ok(!s.exists(".metaproject/lessons"));
    await decide(s, "learn share --all", [["Share 2 lessons", "y"]]);
    await publish(s, first.id);
    commit(s);

    const them = await teammate(s);
    const card = await decide(s, "learn review", [["[a]ccept all", "a"]], them);
    assert.match(card, /2 lessons that your teammates shared[^]*Accepted 2/);
    const text = await delivered(s, them);
    assert.deepEqual([text.includes(first.action), text.includes(second.action)], [false, true]);

    await decide(s, `learn retire ${first.id}`, [], them);
    await publish(s, "", them);
    for (const { action } of [first, second]) {
      assert.equal(
        s.read("../teammate/AGENTS.md").split(action).length,
        2,
      );
    }
  },
);

scratchTest("a second clone of the same remote offers the first one's lessons", async (s) => {
  commit(s);
  s.git("remote add origin git@example.com:acme/shop.git");
  const [first, second] = [seedLesson(s), seedLesson(s, LINT)];
  for (const { id } of [first, second]) await accept(s, id);
  // As release 1.0.0 left it.
  const index = indexOf(s);
  delete index[second.id][0].lesson;
  s.write("../home/.keryx/learning/index.json", index);

  const clone = { cwd: "../second" };
  const offered = async () => (await s.json("learn review", clone)).candidates.map(({ id }) => id).sort();
  s.git("init -q ../second");
  s.git("remote add origin https://example.com/acme/other", clone);
  await s.ok("init", clone);
  assert.deepEqual(await offered(), []);
  s.git("remote set-url origin https://example.com/acme/shop", clone);
  assert.deepEqual(await offered(), [first.id]);
  await s.ok("update");
  assert.deepEqual(await offered(), [first.id, second.id].sort());
  assert.equal(await delivered(s, clone), "");

  await decide(s, `learn retire ${second.id}`);
  assert.deepEqual(await offered(), [first.id]);
  assert.match(await accept(s, first.id, clone), /from your other clone/);
  assert.ok((await delivered(s, clone)).includes(first.action));
});

scratchTest(
  "a published lesson is in the request of clients that have no keryx, and once where they have",
  async (s) => {
    await s.ok("init");
    commit(s, { "AGENTS.md": "Ours.\n", "GEMINI.md": "Ours too.\n", "private.md": "NOT FOR IMPORT" });
    const { action } = seedAccepted(s);
    seedAccepted(s, {
      trigger: "When reading notes",
      action: "See @private.md and *@private.md* or \\` @private.md `.",
    });
    await publish(s);
    commit(s);

    await install(s, "claude", "lessons");
    assert.equal(timesSent(await runClaude(s), action), 1);

    // A fresh clone in the project's place, on a machine without keryx's store or hooks.
    s.git("clone -q . ../fresh");
    for (const path of [s.project, `${s.home}/.keryx`]) fs.rmSync(path, { recursive: true });
    fs.renameSync(`${s.dir}/fresh`, s.project);
    for (const run of [runClaude, runCodex, runGemini]) {
      const session = await run(s);
      assert.deepEqual([timesSent(session, action), timesSent(session, "NOT FOR IMPORT")], [1, 0], run.name);
    }
  },
  { needs: REAL_CLIENT },
);

scratchTest("Claude Code and Copilot CLI each get one block from a project that has two", async (s) => {
  commit(s, { "AGENTS.md": "Ours.\n", "CLAUDE.md": "For Claude.\n" });
  const { action } = seedAccepted(s);
  assert.doesNotMatch(await publish(s, "--to AGENTS.md,.claude/CLAUDE.md"), /Read twice/);
  await install(s, "claude,copilot", "lessons");
  for (const run of [runClaude, runCopilot]) assert.equal(timesSent(await run(s), action), 1, run.name);
}, { needs: REAL_CLIENT });

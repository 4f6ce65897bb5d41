import assert from "node:assert/strict";
import { scratchTest } from "../../support/scratch.js";

const PRIVATE_FILES = [
  "data/learning/observations/2026-01-01.jsonl",
  "data/learning/digest.key",
  "data/bundles/applied-state.json",
  "context-operations/access-receipts.jsonl",
  "context-operations/access-receipts.checkpoint.json",
  "workspaces/w/session-evidence/s.md",
  "workspaces/w/proposals/p.confirm-token.json",
  "signing.key",
];
const SHARED_FILES = [".gitignore", "rules/a.md", "skills/a/data/table.csv", "workspaces/w/workspace.json"];

/** Fills the project with every kind of file, and returns what `git add -A` takes. */
function committed(s, cwd = ".") {
  for (const path of [...PRIVATE_FILES, ...SHARED_FILES.slice(1)]) {
    s.write(`${cwd}/.metaproject/${path}`, "x");
  }
  s.git("add -A", { cwd });
  return s.git("ls-files .metaproject", { cwd }).trim().split("\n").map((path) =>
    path.replace(".metaproject/", "")
  );
}

scratchTest(
  "init is safe to repeat, keeps the user's ignore rules, and keeps private files out of git",
  async (s) => {
    s.git("init -q");
    s.write(".git/info/exclude", "mine\r\n*.tmp");
    s.write("src/a", "");
    assert.equal((await s.json("init", { cwd: "src" })).created, true);
    const exclude = s.read(".git/info/exclude");
    assert.ok(exclude.startsWith("mine\r\n*.tmp\r\n\r\n# keryx:ignore\r\n"));
    assert.deepEqual([(await s.json("init")).changes, (await s.json("update")).changes], [[], []]);
    assert.equal(s.read(".git/info/exclude"), exclude);
    assert.deepEqual(committed(s), SHARED_FILES);
    assert.deepEqual(s.homeFiles(), {});
  },
  { bare: true },
);

scratchTest("without git it works, and a repository that comes later is covered too", async (s) => {
  await s.refused("update", "no-metaproject");
  await s.ok("init");
  s.git("init -q");
  assert.deepEqual(committed(s), SHARED_FILES);
}, { bare: true });

scratchTest("in a linked worktree it protects the main checkout's data", async (s) => {
  s.git("init -q");
  s.git("commit -q --allow-empty -m first");
  s.git("worktree add -q ../linked");
  await s.ok("init", { cwd: "../linked" });
  const stdin = JSON.stringify({
    hook_event_name: "SessionStart",
    session_id: "s",
    cwd: s.path("../linked"),
  });
  await s.ok("learn observe --hook claude", { cwd: "../linked", stdin });
  assert.equal(
    Object.keys(s.tree(".metaproject/data/learning/observations")).filter((f) => f.endsWith(".jsonl")).length,
    1,
  );
  assert.equal(s.git("status --porcelain"), "");
  assert.deepEqual(committed(s, "../linked"), SHARED_FILES);
}, { bare: true });

scratchTest("update renews an old ignore block, and a dry run only says so", async (s) => {
  s.write(".metaproject/.gitignore", "before\n# keryx:ignore\nold\n# /keryx:ignore\nafter\n");
  const before = s.tree();
  assert.match(await s.ok("update --dry-run"), /would update +\.metaproject\/\.gitignore/);
  assert.deepEqual(s.tree(), before);
  await s.ok("update");
  assert.match(
    s.read(".metaproject/.gitignore"),
    /^before\n# keryx:ignore\n\/data\/\n[^]*# \/keryx:ignore\nafter\n$/,
  );
});

/** A machine with Claude Code, one of its skills in the project and one past session. */
function withClaude(s) {
  s.write(
    ".claude/skills/deploy/SKILL.md",
    "---\nname: deploy\ndescription: Deploy the service\n---\nRun make.\n",
  );
  const line = {
    type: "user",
    uuid: "u",
    sessionId: "s",
    cwd: s.project,
    timestamp: new Date().toISOString(),
  };
  s.write(
    `${s.home}/.claude/projects/${s.project.replace(/[^a-z0-9]/gi, "-")}/s.jsonl`,
    `${JSON.stringify({ ...line, message: { role: "user", content: "Hello" } })}\n`,
  );
  return { env: { PATH: "/usr/bin:/bin" } };
}

scratchTest("at a terminal, init offers hooks, adoption and history, and runs what is chosen", async (s) => {
  const terminal = s.terminal("init", withClaude(s));
  await terminal.answer(/Add hooks to Claude Code[^]*\[Y\/n\]/, "\r");
  await terminal.answer(/stop a known mistake[^]*\[y\/N\]/, "y");
  await terminal.answer(/Copy \.claude\/skills[^]*\[Y\/n\]/, "y");
  await terminal.answer(/past Claude Code sessions[^]*\[Y\/n\]/, "y");
  await terminal.answer(/your own prompts[^]*one sentence[^]*\[y\/N\]/, "y");
  const { code, screen } = await terminal.finish();
  assert.equal(code, 0, screen);
  const { clients, knowledge, events } = await s.json("status");
  assert.deepEqual([clients, knowledge.skills, events.stored > 0], [
    { claude: ["observe", "lessons", "guard"] },
    1,
    true,
  ]);
  assert.equal((await s.json("learn status")).prompts, true);
}, { bare: true });

scratchTest("without a person's yes, init connects nothing", async (s) => {
  const options = withClaude(s);
  assert.match(await s.ok("init", options), /Next:\n {2}keryx integrations install --runtime claude/);
  assert.doesNotMatch((await s.terminal("init", { env: { CLAUDECODE: "1" } }).finish()).screen, /\[Y\/n\]/);
  const terminal = s.terminal("init", options);
  await terminal.answer("[Y/n]", "y");
  await terminal.answer("[y/N]", "\x03");
  await terminal.finish();
  assert.deepEqual((await s.json("status")).clients, {});
}, { bare: true });

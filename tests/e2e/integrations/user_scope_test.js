import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname } from "node:path";
import { runClaude } from "../../support/clients/claude.js";
import { runCodex } from "../../support/clients/codex.js";
import { runCopilot } from "../../support/clients/copilot.js";
import { seedAccepted } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import {
  failedChecks,
  install,
  readJson,
  seedSkill,
  timesSent,
  uninstall,
  withKeryxOnPath,
} from "./support.js";

const SETTINGS = "../home/.claude/settings.json";
const PERSONAL = { scope: "user", trigger: "When writing a commit", action: "Use the imperative mood." };

/** What the SessionStart hooks of these settings print when a shell runs them. */
async function runHooks(scratch, files, options) {
  const lines = files.flatMap((file) => readJson(scratch, file).hooks.SessionStart).flatMap(({ hooks }) =>
    hooks
  );
  const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", source: "startup" });
  let printed = "";
  for (const { command } of lines) {
    printed += (await scratch.start(["sh", "-c", command], { stdin, ...options }).done).stdout;
  }
  return printed;
}

const storedEvents = (scratch) =>
  Object.values(scratch.tree(".metaproject/data/learning/observations")).join("");

scratchTest(
  "user scope is installed, listed, checked, updated and removed outside any project",
  async (scratch) => {
    const before = '{\r\n  // mine\r\n  "model": "opus",\r\n  "hooks": {}\r\n}\r\n';
    scratch.write(SETTINGS, before);
    const { surfaces } = await install(scratch, "all", "all", "--scope user");
    assert.deepEqual(
      surfaces.filter(({ runtime }) => runtime === "claude").map(({ path }) => path).slice(-2),
      ["~/.claude/settings.json", "~/.claude.json"],
    );
    assert.deepEqual((await install(scratch, "all", "all", "--scope user")).changes, []);
    assert.match(
      await scratch.ok("integrations list --runtime codex"),
      /lessons +user +~\/.codex\/hooks.json/,
    );
    assert.deepEqual(await failedChecks(scratch), ["hooks-untrusted"]);

    scratch.write(SETTINGS, scratch.read(SETTINGS).replaceAll(dirname(KERYX), "/gone"));
    assert.ok((await failedChecks(scratch)).includes("moved-binary"));
    assert.deepEqual((await scratch.json("update")).changes, [{
      path: "~/.claude/settings.json",
      action: "update",
    }]);

    await uninstall(scratch, "all", "all", "--scope user");
    assert.deepEqual(scratch.tree("../home"), {
      ".claude/settings.json": before,
      ".keryx/state/integrations/lock": "",
    });
    assert.deepEqual(scratch.tree(), {});
    await scratch.refused("update", "no-metaproject");
  },
  { bare: true },
);

scratchTest(
  "user scope follows a client's own home folder, and refuses what it cannot do",
  async (scratch) => {
    const env = { CLAUDE_CONFIG_DIR: scratch.path("../elsewhere") };
    await scratch.ok("integrations install --runtime claude --scope user", { env });
    assert.match(scratch.read("../elsewhere/settings.json"), /learn context --hook claude/);
    await uninstall(scratch, "claude", "all", "--scope user");
    assert.deepEqual(scratch.tree("../elsewhere"), {});

    await scratch.refused(
      "integrations install --runtime claude --surface skills --scope user",
      "surface-unsupported",
    );
    scratch.write(SETTINGS, "{ broken");
    await scratch.refused("integrations install --runtime claude,codex --scope user", "settings-invalid");
    assert.ok(!scratch.exists("../home/.codex/hooks.json"));
  },
);

scratchTest("a user hook gives way only to a project's hook that can run", async (scratch) => {
  const { action } = seedAccepted(scratch);
  const times = async (files, options) => (await runHooks(scratch, files, options)).split(action).length - 1;
  await scratch.ok("integrations install --runtime claude --scope user");
  await install(scratch, "claude", "lessons", "--scope shared");
  assert.equal(await times([SETTINGS, ".claude/settings.json"]), 1);
  assert.equal(await times([SETTINGS, ".claude/settings.json"], withKeryxOnPath(scratch)), 1);

  await install(scratch, "claude", "lessons", "--scope local");
  const local = ".claude/settings.local.json";
  assert.equal(await times([SETTINGS, ".claude/settings.json", local], withKeryxOnPath(scratch)), 1);
  scratch.write(local, scratch.read(local).replaceAll(KERYX, "/gone/keryx"));
  assert.equal(await times([SETTINGS, local]), 1);
});

scratchTest("Claude Code gets personal lessons outside a project, and no store is made", async (scratch) => {
  const { action } = seedAccepted(scratch, PERSONAL);
  await scratch.ok("integrations install --runtime claude --scope user");
  assert.equal(timesSent(await runClaude(scratch), action), 1);
  assert.deepEqual(fs.readdirSync(scratch.project), []);
}, { bare: true, needs: REAL_CLIENT });

for (const [id, run] of [["claude", runClaude], ["codex", runCodex], ["copilot", runCopilot]]) {
  scratchTest(`user and project hooks observe and deliver once in the real ${id}`, async (scratch) => {
    scratch.git("init -q");
    const { action } = seedAccepted(scratch);
    await scratch.ok(`integrations install --runtime ${id} --scope user`);
    for (const sessions of [1, 2]) {
      assert.equal(timesSent(await run(scratch), action), 1);
      assert.equal(storedEvents(scratch).split('"user-prompt"').length - 1, sessions);
      // Copilot CLI runs the hooks that a project has for Claude Code.
      await install(scratch, id === "copilot" ? "claude" : id, "observe,lessons");
    }
  }, { needs: REAL_CLIENT });
}

scratchTest("hooks of all three scopes deliver once in a worktree and in a subfolder", async (scratch) => {
  scratch.git("init -q");
  await scratch.ok("init");
  const { action } = seedAccepted(scratch);
  await install(scratch, "claude", "lessons", "--scope shared");
  scratch.write("lib/a.txt", "a");
  scratch.git("add -A");
  scratch.git("commit -qm hooks");
  await install(scratch, "claude", "lessons", "--scope local");
  await install(scratch, "claude", "lessons", "--scope user");
  scratch.git("worktree add -q ../feature");
  for (const cwd of ["../feature", "lib"]) {
    assert.equal(timesSent(await runClaude(scratch, { cwd, ...withKeryxOnPath(scratch) }), action), 1, cwd);
  }
}, { needs: REAL_CLIENT });

scratchTest("removing your own set-up changes no tracked file, and says what stays", async (scratch) => {
  scratch.git("init -q");
  await scratch.ok("init");
  seedAccepted(scratch);
  seedSkill(scratch, ".metaproject/skills/ship-release");
  seedSkill(scratch, "../home/.keryx/skills/tidy-notes");
  await install(scratch, "claude,gemini", "all", "--scope shared");
  scratch.git("add -A");
  scratch.git("commit -qm team");
  await install(scratch, "claude", "observe,lessons", "--scope local");
  await install(scratch, "codex,cursor", "lessons,mcp");
  await scratch.ok("integrations install --runtime claude --scope user");

  const { stdout, stderr } = await scratch.run("integrations uninstall --runtime all --scope local");
  assert.match(stdout, /the team's, and stay:[^]*\.claude\/settings\.json[^]*GEMINI\.md/);
  assert.match(stderr, /--scope user/);
  await scratch.ok("integrations uninstall --runtime all --scope user");
  assert.equal(scratch.git("status --porcelain --ignored"), "!! .metaproject/data/\n");
  assert.ok(!scratch.exists(SETTINGS));
});

scratchTest("doctor looks for the switch of user hooks in the file that holds them", async (scratch) => {
  const env = { CLAUDE_CONFIG_DIR: scratch.path("../elsewhere") };
  await scratch.ok("integrations install --runtime claude --scope user", { env });
  scratch.write(SETTINGS, { disableAllHooks: true });
  assert.deepEqual(await failedChecks(scratch, { env }), []);
  const moved = "../elsewhere/settings.json";
  scratch.write(moved, { ...readJson(scratch, moved), disableAllHooks: true });
  const { stdout } = await scratch.refused("integrations doctor", "hooks-disabled", { env });
  assert.ok(stdout.includes(scratch.path(moved)));
});

scratchTest("doctor sees that user hooks behind a link are trusted", async (scratch) => {
  const link = scratch.path("../home/.codex/hooks.json");
  scratch.write("../home/dotfiles/hooks.json", "{}");
  scratch.write("../home/.codex/config.toml", 'model = "a"\n');
  fs.symlinkSync("../dotfiles/hooks.json", link);
  await scratch.ok("integrations install --runtime codex --scope user");
  assert.deepEqual(await failedChecks(scratch), ["hooks-untrusted"]);
  scratch.write("../home/.codex/config.toml", `[hooks.state."${link}:stop:0:0"]\ntrusted_hash = "a"\n`);
  assert.deepEqual(await failedChecks(scratch), []);
});

scratchTest("install promises lessons in every folder only once it has installed them", async (scratch) => {
  for (const [flags, promises] of [["--dry-run", false], ["--surface mcp", false], ["", true]]) {
    const { stderr } = await scratch.run(`integrations install --runtime claude --scope user ${flags}`);
    assert.equal(stderr.includes("now arrive"), promises, flags);
  }
});

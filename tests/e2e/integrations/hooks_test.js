import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { DIST } from "../../../scripts/paths.ts";
import { seedAccepted } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, readJson, uninstall, withKeryxOnPath } from "./support.js";

const LOCAL = ".claude/settings.local.json";
const SHARED = ".claude/settings.json";
const OTHERS = {
  permissions: { allow: ["Bash(ls)"] },
  hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] },
};
const commandsOf = (settings, event) =>
  settings.hooks[event].flatMap(({ hooks }) => hooks.map(({ command }) => command));

scratchTest(
  "installing twice gives one entry for each event, and uninstalling the original bytes",
  async (scratch) => {
    scratch.write(LOCAL, JSON.stringify(OTHERS), 0o600);
    const before = scratch.tree();
    await install(scratch, "claude", "observe");
    assert.deepEqual((await install(scratch, "claude", "learning-observer")).changes, []);

    const settings = readJson(scratch, LOCAL);
    assert.equal(Object.keys(settings.hooks).length, 7);
    for (const event of Object.keys(settings.hooks)) {
      assert.equal(
        commandsOf(settings, event).filter((line) => line.includes(" learn observe --hook claude;")).length,
        1,
      );
    }
    const [{ matcher, hooks: [{ timeout }], _keryxManaged }] = settings.hooks.PreToolUse;
    assert.deepEqual([matcher, timeout, _keryxManaged], ["*", 5, "learning-observer-hooks"]);
    assert.deepEqual(settings._keryxManaged, ["learning-observer-hooks"]);
    assert.equal(commandsOf(settings, "Stop")[0], "say done");

    await uninstall(scratch, "claude", "observe");
    assert.deepEqual(scratch.tree(), before);
    assert.equal(fs.statSync(scratch.path(LOCAL)).mode & 0o777, 0o600);
  },
);

scratchTest("settings keep their style, whichever surface leaves first", async (scratch) => {
  scratch.write(LOCAL, `\ufeff${JSON.stringify(OTHERS, null, "\t").replaceAll("\n", "\r\n")}`);
  scratch.write(
    ".gemini/settings.json",
    '{\n    // ours\n    "hooks": { },\n    "mcpServers": {}, // none\n}\n',
  );
  scratch.write(".codex/hooks.json", "");
  const before = scratch.tree();
  await install(scratch, "claude,codex,gemini", "observe,lessons,mcp");
  assert.match(scratch.read(LOCAL), /^\ufeff\{\r\n/);
  assert.doesNotMatch(scratch.read(LOCAL), /[^\r]\n|^ /m);
  await uninstall(scratch, "all", "observe");
  assert.deepEqual(Object.keys(readJson(scratch, LOCAL).hooks), ["Stop", "SessionStart", "SubagentStart"]);
  await uninstall(scratch, "all");
  assert.deepEqual(scratch.tree(), before);
});

scratchTest(
  "settings that cannot be edited are refused by name, and nothing at all is written",
  async (scratch) => {
    for (
      const [text, cause] of [['{\n"hooks": {"Stop": [', "line 2"], [
        '{"hooks": []}',
        "hooks is not an object",
      ], ["[]", "top level"]]
    ) {
      scratch.write(LOCAL, text);
      const before = scratch.tree();
      const { stderr } = await scratch.refused(
        "integrations install --runtime claude,codex --surface observe",
        "settings-invalid",
      );
      assert.ok(stderr.includes(LOCAL) && stderr.includes(cause), stderr);
      assert.deepEqual(scratch.tree(), before);
    }
    scratch.write(LOCAL, '{"hooks":');
    await scratch.refused("integrations uninstall --runtime claude --surface observe", "settings-invalid");
  },
);

scratchTest("what a person or the client changed in between is kept", async (scratch) => {
  await install(scratch, "claude", "observe");
  const settings = readJson(scratch, LOCAL);
  settings.hooks.Stop[0].hooks.push({ type: "command", command: "say done" });
  delete settings.hooks.SessionEnd[0]._keryxManaged;
  scratch.write(LOCAL, { ...settings, model: "opus" });
  assert.deepEqual((await install(scratch, "claude", "observe")).changes, []);
  await uninstall(scratch, "claude");
  assert.deepEqual(readJson(scratch, LOCAL), { hooks: OTHERS.hooks, model: "opus" });
});

scratchTest("a hook that a person wrote is neither doubled nor removed", async (scratch) => {
  scratch.write(LOCAL, {
    hooks: {
      SessionStart: [{ hooks: [{ type: "command", command: "nice keryx learn context --hook claude" }] }],
    },
  });
  const before = scratch.tree();
  await install(scratch, "claude", "lessons");
  assert.equal(commandsOf(readJson(scratch, LOCAL), "SessionStart").length, 1);
  assert.match((await uninstall(scratch, "claude")).notes[0], /did not write/);
  assert.deepEqual(scratch.tree(), before);
});

scratchTest("shared settings hold no path, and are silent for a teammate without keryx", async (scratch) => {
  const { action } = seedAccepted(scratch);
  await install(scratch, "claude", "observe,lessons", "--scope shared");
  assert.ok(!scratch.exists(LOCAL) && !scratch.read(SHARED).includes(DIST));
  const commands = commandsOf(readJson(scratch, SHARED), "SessionStart");
  for (const command of commands) {
    const result = await scratch.start(["/bin/sh", "-c", command], { env: { PATH: scratch.home } }).done;
    assert.deepEqual(result, { code: 0, stdout: "", stderr: "" });
  }
  const { stdout } = await scratch.start(["/bin/sh", "-c", commands[1]], withKeryxOnPath(scratch)).done;
  assert.ok(stdout.includes(action), stdout);
});

scratchTest("a binary in a folder with spaces is called, and found out when it moves", async (scratch) => {
  const { action } = seedAccepted(scratch);
  const binary = join(scratch.dir, "my tool's/keryx");
  fs.mkdirSync(join(binary, ".."));
  fs.copyFileSync(join(DIST, "keryx"), binary);
  await scratch.start([
    binary,
    ..."integrations install --runtime claude,codex --surface lessons,mcp".split(" "),
  ]).done;
  const run = () =>
    scratch.start(["/bin/sh", "-c", commandsOf(readJson(scratch, LOCAL), "SessionStart")[0]]).done;
  assert.ok((await run()).stdout.includes(action));
  assert.equal(readJson(scratch, ".mcp.json").mcpServers.keryx.command, binary);

  fs.rmSync(binary);
  assert.deepEqual(await failedChecks(scratch), Array(4).fill("moved-binary"));
  await scratch.ok("update");
  assert.deepEqual(await failedChecks(scratch), []);
  assert.ok((await run()).stdout.includes(action));
}, { needs: ["a compiled binary"] });

scratchTest(
  "hooks and agents are installed only when named, and a dry run writes nothing",
  async (scratch) => {
    const plan = await install(scratch, "all", "all", "--dry-run");
    assert.ok(plan.changes.some(({ path, action }) => path === LOCAL && action === "create"));
    assert.deepEqual(fs.readdirSync(scratch.project, { recursive: true }), [".metaproject"]);
    const { surfaces } = await scratch.json("integrations install --runtime claude");
    assert.deepEqual(surfaces.map(({ surface }) => surface), ["skills", "mcp"]);
  },
);

scratchTest("a wrong name says what there is", async (scratch) => {
  const { code, stderr } = await scratch.run("integrations install --runtime clade");
  assert.equal(code, 2);
  assert.match(stderr, /Choose from claude, codex/);
  await scratch.refused("integrations install --runtime kiro --surface observe", "surface-unsupported");
});

scratchTest("a settings folder that is a link out of the project is not written through", async (scratch) => {
  fs.symlinkSync(scratch.home, scratch.path(".claude"));
  await scratch.refused("integrations install --runtime claude --surface observe", "symlink-refused");
  assert.deepEqual(fs.readdirSync(scratch.home), [".keryx"]);
});

scratchTest("installs at the same time lose nothing", async (scratch) => {
  await Promise.all(["observe", "lessons", "mcp"].map((surface) => install(scratch, "gemini", surface)));
  const { runtimes: [{ surfaces }] } = await scratch.json("integrations list --runtime gemini");
  assert.deepEqual(surfaces.filter(({ installed }) => installed.length).map(({ surface }) => surface), [
    "observe",
    "lessons",
    "mcp",
  ]);
});

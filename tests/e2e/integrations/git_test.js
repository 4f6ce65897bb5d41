import assert from "node:assert/strict";
import fs from "node:fs";
import { DIST } from "../../../scripts/paths.ts";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, seedSkill, uninstall, withKeryxOnPath, wouldCommit } from "./support.js";

const GEMINI = ".gemini/settings.json";

scratchTest("git add -A takes nothing of one developer", async (scratch) => {
  scratch.git("init -q");
  seedSkill(scratch, ".metaproject/skills/ship");
  seedSkill(scratch, "../home/.keryx/skills/my [own]*");
  scratch.write("../home/.keryx/agents/mine.md", "Mine\n");
  const exclude = scratch.read(".git/info/exclude");
  await install(scratch, "all", "all");
  assert.deepEqual(wouldCommit(scratch), [
    ".cursor/rules/keryx-rules.mdc",
    ".github/copilot-instructions.md",
    ".kiro/steering/keryx-rules.md",
    ".windsurf/rules/keryx-rules.md",
    "GEMINI.md",
  ]);

  await install(scratch, "all", "all", "--scope shared");
  const shared = wouldCommit(scratch);
  assert.ok(
    [GEMINI, ".mcp.json", "CLAUDE.md", ".agents/skills/ship/SKILL.md"].every((path) => shared.includes(path)),
  );
  assert.deepEqual(
    shared.filter((path) => /own|mine|local|override/.test(path) || scratch.read(path).includes(DIST)),
    [],
  );

  await uninstall(scratch, "all");
  assert.equal(scratch.read(".git/info/exclude"), exclude);
  assert.deepEqual(fs.readdirSync(scratch.project).sort(), [".git", ".metaproject"]);
});

scratchTest("a file that git tracks never gets this machine's path", async (scratch) => {
  scratch.git("init -q");
  scratch.write(GEMINI, { theme: "dark" });
  scratch.git("add -A");
  await scratch.refused(
    "integrations install --runtime gemini --surface observe --scope local",
    "file-is-shared",
  );
  const { surfaces: [{ scope }], notes } = await install(scratch, "gemini", "observe");
  assert.equal(scope, "shared");
  assert.match(notes.join(), /git tracks it/);
  assert.ok(!scratch.read(GEMINI).includes(DIST));
});

scratchTest("sharing one surface of a file takes the path out of the others", async (scratch) => {
  scratch.git("init -q");
  await install(scratch, "gemini", "observe,mcp");
  await install(scratch, "gemini", "lessons", "--scope shared");
  assert.deepEqual(wouldCommit(scratch), [GEMINI]);
  assert.ok(!scratch.read(GEMINI).includes(DIST));
});

scratchTest("a repository made later, or a file added by force, is reported and fixed", async (scratch) => {
  await install(scratch, "codex,gemini", "observe");
  scratch.git("init -q");
  scratch.git(`add ${GEMINI}`);
  assert.deepEqual(await failedChecks(scratch), ["local-file-tracked", "not-ignored"]);
  await scratch.ok("update");
  assert.deepEqual(await failedChecks(scratch, withKeryxOnPath(scratch)), []);
  assert.ok(!wouldCommit(scratch).includes(".codex/hooks.json") && !scratch.read(GEMINI).includes(DIST));
});

scratchTest("each worktree has its own surfaces", async (scratch) => {
  scratch.git("init -q");
  scratch.git("commit -q --allow-empty -m first");
  scratch.git("worktree add -q ../wt");
  scratch.write(".metaproject/rules/a.md", "# A\n");
  const inWorktree = { cwd: "../wt" };
  await install(scratch, "codex", "observe");
  await install(scratch, "codex", "observe,rules-export", "", inWorktree);
  await uninstall(scratch, "codex");
  assert.ok(scratch.read("../wt/AGENTS.override.md").includes("`../project/.metaproject/rules/a.md`"));
  assert.deepEqual(wouldCommit(scratch, inWorktree), []);
  assert.deepEqual(await failedChecks(scratch, inWorktree), ["hooks-not-in-main-checkout"]);
  await install(scratch, "codex", "observe");
  assert.deepEqual(await failedChecks(scratch, inWorktree), []);
});

scratchTest(
  "a teammate's shared surfaces are seen, refreshed and removed without a ledger",
  async (scratch) => {
    await install(scratch, "claude", "observe,rules-export,mcp", "--scope shared");
    fs.rmSync(scratch.path(".metaproject/data"), { recursive: true });
    scratch.write(".metaproject/rules/a.md", "# A new rule\n");
    await scratch.ok("update");
    assert.match(scratch.read("CLAUDE.md"), /A new rule/);
    fs.rmSync(scratch.path(".metaproject/data"), { recursive: true });
    assert.equal((await uninstall(scratch, "claude")).surfaces.length, 3);
    assert.ok(![".claude", "CLAUDE.md", ".mcp.json"].some((path) => scratch.exists(path)));
  },
);

scratchTest("a link into git's own folder is not written through", async (scratch) => {
  scratch.git("init -q");
  seedSkill(scratch, ".metaproject/skills/ship");
  fs.mkdirSync(scratch.path(".claude"));
  fs.symlinkSync("../.git", scratch.path(".claude/skills"));
  await scratch.refused("integrations install --runtime claude --surface skills", "symlink-refused");
  assert.ok(!scratch.exists(".git/ship"));
  const { write } = await scratch.json("permissions update");
  const inGit = write.filter((path) => /\/\.git(\/|$)/.test(path));
  assert.deepEqual(inGit, ["", ".keryx-tmp"].map((end) => scratch.path(`.git/info/exclude${end}`)));
});

scratchTest("a developer's own install and uninstall leave a teammate's hooks", async (scratch) => {
  await install(scratch, "claude", "observe", "--scope shared");
  fs.rmSync(scratch.path(".metaproject/data"), { recursive: true });
  const before = scratch.tree();
  await install(scratch, "claude", "observe");
  await uninstall(scratch, "claude");
  assert.deepEqual(scratch.tree(), before);
});

scratchTest("a personal skill does not take the place of a committed copy", async (scratch) => {
  scratch.git("init -q");
  seedSkill(scratch, ".metaproject/skills/ship");
  seedSkill(scratch, "../home/.keryx/skills/ship", "Mine");
  await install(scratch, "claude", "skills", "--scope shared");
  scratch.git("add .claude");
  fs.rmSync(scratch.path(".metaproject/skills"), { recursive: true });
  await install(scratch, "claude", "skills");
  assert.deepEqual(scratch.tree(".claude"), {});
});

scratchTest(
  "a teammate's update refreshes shared copies, and adds none of their own skills",
  async (scratch) => {
    scratch.git("init -q");
    await scratch.ok("init");
    seedSkill(scratch, ".metaproject/skills/ship");
    seedSkill(scratch, "../home/.keryx/skills/my-own");
    await install(scratch, "codex", "skills", "--scope shared");
    scratch.git("add -A");
    scratch.git("commit -q -m share");
    scratch.git("clone -q . ../clone");
    assert.doesNotMatch(
      scratch.read(".metaproject/shared-copies.json") + scratch.git("ls-files"),
      /my-own/,
    );

    const inClone = { cwd: "../clone" };
    seedSkill(scratch, "../clone/.metaproject/skills/ship", "Second version");
    await scratch.ok("update", inClone);
    assert.deepEqual(Object.keys(scratch.tree("../clone/.agents/skills")), ["ship/SKILL.md"]);
    assert.match(scratch.read("../clone/.agents/skills/ship/SKILL.md"), /Second version/);
    await scratch.refused(
      "integrations install --runtime codex --surface skills --scope local",
      "file-is-shared",
      inClone,
    );

    scratch.git("commit -q -a -m second", inClone);
    scratch.git("pull -q ../clone");
    assert.deepEqual(await failedChecks(scratch), []);
    await uninstall(scratch, "codex");
    assert.ok(!scratch.exists(".agents") && !scratch.exists(".metaproject/shared-copies.json"));
  },
);

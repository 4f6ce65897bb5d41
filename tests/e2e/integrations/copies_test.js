import assert from "node:assert/strict";
import fs from "node:fs";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { scratchTest, sharedData } from "../../support/scratch.js";
import { failedChecks, install, isLink, seedSkill, uninstall } from "./support.js";

const frontmatterOf = (text) => parseYaml(/^---\r?\n([^]*?)\n---/.exec(text)[1]);

scratchTest(
  "project, applied and user skills are copied whole, each under a name of its own",
  async (scratch) => {
    seedSkill(scratch, ".metaproject/skills/ship");
    scratch.write(".metaproject/skills/ship/scripts/run.sh", "echo\n", 0o755);
    seedSkill(scratch, ".metaproject/project-skills/api/testing");
    seedSkill(scratch, ".metaproject/project-skills/web/testing");
    seedSkill(scratch, "../home/.keryx/skills/ship", "Mine");
    scratch.write(
      "../home/.keryx/skills/loose/skill.md",
      "\ufeff---\ndescription: Use when: asked\n---\nSteps.\n",
    );
    const { kept } = await install(scratch, "claude", "skills");
    assert.deepEqual(kept, [{ path: "~/.keryx/skills/ship", reason: "name-taken" }]);
    assert.deepEqual(fs.readdirSync(scratch.path(".claude/skills")).sort(), [
      "loose",
      "ship",
      "testing",
      "web-testing",
    ]);
    assert.deepEqual(scratch.tree(".claude/skills/ship"), scratch.tree(".metaproject/skills/ship"));
    assert.ok(fs.statSync(scratch.path(".claude/skills/ship/scripts/run.sh")).mode & 0o100);
    assert.equal(frontmatterOf(scratch.read(".claude/skills/web-testing/SKILL.md")).name, "web-testing");
    assert.deepEqual(frontmatterOf(scratch.read(".claude/skills/loose/SKILL.md")), {
      name: "loose",
      description: "Use when: asked",
    });
  },
);

scratchTest("update and uninstall touch only copies that are keryx's and unedited", async (scratch) => {
  for (const name of ["edited", "gone", "plain", "same", "theirs"]) {
    seedSkill(scratch, `.metaproject/skills/${name}`);
  }
  seedSkill(scratch, ".claude/skills/same");
  seedSkill(scratch, ".claude/skills/theirs", "Their own");
  const { kept } = await install(scratch, "claude", "skills");
  assert.deepEqual(kept, [{ path: ".claude/skills/theirs", reason: "unmanaged-differs" }]);

  seedSkill(scratch, ".claude/skills/edited", "By hand");
  scratch.write(".claude/skills/plain/notes.md", "Mine");
  for (const name of ["edited", "plain"]) seedSkill(scratch, `.metaproject/skills/${name}`, "Second version");
  fs.rmSync(scratch.path(".metaproject/skills/gone"), { recursive: true });
  assert.deepEqual(await failedChecks(scratch), ["stale-surface", "edited-copy"]);
  await scratch.ok("update");
  assert.match(scratch.read(".claude/skills/plain/SKILL.md"), /Second version/);
  assert.ok(!scratch.exists(".claude/skills/gone"));

  const report = await uninstall(scratch, "claude");
  assert.deepEqual(report.kept, [{ path: ".claude/skills/edited/SKILL.md", reason: "user-modified" }]);
  assert.deepEqual(Object.keys(scratch.tree(".claude/skills")), [
    "edited/SKILL.md",
    "plain/notes.md",
    "same/SKILL.md",
    "theirs/SKILL.md",
  ]);
  assert.match(scratch.read(".claude/skills/edited/SKILL.md"), /By hand/);
});

scratchTest(
  "a folder that several clients read keeps its skills until the last one leaves",
  async (scratch) => {
    seedSkill(scratch, ".metaproject/skills/ship");
    fs.mkdirSync(scratch.path(".agents/skills"), { recursive: true });
    fs.mkdirSync(scratch.path(".claude"));
    fs.symlinkSync("../.agents/skills", scratch.path(".claude/skills"));
    assert.equal((await install(scratch, "claude,codex,gemini", "skills")).changes.length, 1);
    await uninstall(scratch, "codex,gemini");
    assert.ok(scratch.exists(".claude/skills/ship/SKILL.md"));
    await uninstall(scratch, "claude");
    assert.deepEqual(fs.readdirSync(scratch.path(".claude/skills")), []);
    assert.ok(isLink(scratch, ".claude/skills"));
  },
);

scratchTest("a damaged ledger is refused, not taken for an empty one", async (scratch) => {
  scratch.write(".metaproject/data/integrations/installed.json", "{");
  await scratch.refused("integrations uninstall --runtime all", "corrupt-ledger");
  assert.deepEqual(await failedChecks(scratch), ["corrupt-ledger"]);
});

scratchTest("an agent keeps its limits in each client's format", async (scratch) => {
  const head = "name: checker\ndescription: Checks: all\nrole: You check.\npolicy_profile: read-only";
  scratch.write(
    ".metaproject/agents/checker.md",
    `---\n${head}\ntools: [read_file, search_code, shell_exec]\n---\nSay "why".\n`,
  );
  const native =
    "---\nname: git\ndescription: Commits\ntools: Read, Bash(git:*)\nmodel: haiku\n---\nCommit.\n";
  scratch.write("../home/.keryx/agents/git.md", native);
  await install(scratch, "all", "agents");
  const tools = (path) => frontmatterOf(scratch.read(path)).tools;
  assert.deepEqual(tools(".claude/agents/checker.md"), ["Read", "Grep", "Glob"]);
  assert.deepEqual(tools(".github/agents/checker.agent.md"), ["read", "search"]);
  assert.deepEqual(tools(".kiro/agents/checker.md"), ["read"]);
  assert.equal(frontmatterOf(scratch.read(".cursor/agents/checker.md")).readonly, true);
  assert.deepEqual({ ...parseToml(scratch.read(".codex/agents/checker.toml")) }, {
    name: "checker",
    description: "Checks: all",
    sandbox_mode: "read-only",
    developer_instructions: 'You check.\n\nSay "why".',
  });
  assert.equal(scratch.read(".claude/agents/git.md"), native);
  assert.deepEqual(tools(".gemini/agents/git.md"), ["read_file"]);
});

const catalog = sharedData("data/catalog/catalog.tar.gz");
scratchTest(
  "every skill and agent of a real catalog gets valid frontmatter, and goes again",
  async (scratch) => {
    await scratch.start(["tar", "xzf", catalog, "-C", ".metaproject"]).done;
    assert.deepEqual((await install(scratch, "gemini", "skills,agents")).kept, []);
    const files = [
      ...fs.readdirSync(scratch.path(".agents/skills")).map((name) => `.agents/skills/${name}/SKILL.md`),
      ...fs.readdirSync(scratch.path(".gemini/agents")).map((name) => `.gemini/agents/${name}`),
    ];
    assert.equal(files.length, 150);
    for (const file of files) {
      const { name, description } = frontmatterOf(scratch.read(file));
      assert.ok(name && description, file);
    }
    await uninstall(scratch, "gemini");
    assert.deepEqual(fs.readdirSync(scratch.project), [".metaproject"]);
  },
  { ignore: !catalog },
);

scratchTest("what a killed install left behind does not keep a skill out", async (scratch) => {
  seedSkill(scratch, ".metaproject/skills/ship");
  scratch.write(".claude/skills/ship/.0123456789abcdef.keryx-tmp", "half");
  assert.deepEqual((await install(scratch, "claude", "skills")).kept, []);
  assert.deepEqual(Object.keys(scratch.tree(".claude/skills")), ["ship/SKILL.md"]);
});

// The project as keryx 1.0.0, which had no journal here, left it when it was killed at each rename of `update`.
const KILLED_UPDATES = new URL("../../fixtures/killed_update_1.0.0.json", import.meta.url);

for (const [at, files] of JSON.parse(fs.readFileSync(KILLED_UPDATES, "utf8")).entries()) {
  scratchTest(`an update that 1.0.0 left at rename ${at + 1} is finished`, async (scratch) => {
    scratch.git("init -q");
    for (const [path, text] of Object.entries(files)) scratch.write(path, text);
    assert.deepEqual((await scratch.json("update")).kept, []);
    assert.deepEqual(scratch.tree(".claude/skills"), scratch.tree(".metaproject/skills"));
    await uninstall(scratch, "claude");
    assert.deepEqual(scratch.tree(".claude"), {});
  }, { bare: true });
}

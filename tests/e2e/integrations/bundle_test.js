import assert from "node:assert/strict";
import fs from "node:fs";
import { folderBundle, skill } from "../../support/bundles.js";
import { scratchTest } from "../../support/scratch.js";
import { install, seedSkill } from "./support.js";

/** Exports a rule and an agent from another project, to ../house.tar.gz. */
async function exportHouse(scratch, more = "") {
  scratch.write("../source/.metaproject/rules/naming.md", "# Name tests after behaviour\n");
  scratch.write(
    "../source/.metaproject/agents/a.md",
    "---\nname: aa\ndescription: Reads\ntools: Read\n---\nRead.\n",
  );
  await scratch.ok(`bundle export --scope project --id house ../house.tar.gz ${more}`, { cwd: "../source" });
}

scratchTest("an import indexes its rules for the clients that are named", async (scratch) => {
  await exportHouse(scratch);
  assert.equal((await scratch.run("bundle import ../house.tar.gz --render-for nobody")).code, 2);
  await scratch.ok("bundle import ../house.tar.gz --render-for claude,cursor --dry-run");
  assert.deepEqual(scratch.tree(), {});
  const { rendered } = await scratch.json("bundle import ../house.tar.gz --render-for claude,cursor");
  assert.deepEqual(rendered.map(({ path }) => path), ["CLAUDE.local.md", ".cursor/rules/keryx-rules.mdc"]);
  for (const { path } of rendered) assert.match(scratch.read(path), /Name tests after behaviour/);
});

scratchTest("by default an import renders, and may write, only where there is an index", async (scratch) => {
  await exportHouse(scratch);
  await install(scratch, "gemini,kiro", "rules-export");
  fs.rmSync(scratch.path(".kiro"), { recursive: true });
  const { write } = await scratch.json("permissions bundle import");
  assert.deepEqual(write.filter((path) => path.endsWith(".md")), [scratch.path("GEMINI.md")]);
  const { rendered } = await scratch.json("bundle import ../house.tar.gz");
  assert.deepEqual(rendered, [{ runtime: "gemini-cli", status: "rendered", path: "GEMINI.md" }]);
  assert.match(scratch.read("GEMINI.md"), /Name tests after behaviour/);
});

scratchTest(
  "a render that fails exits 1, and undoes neither the import nor the other renders",
  async (scratch) => {
    await exportHouse(scratch);
    scratch.write("GEMINI.md", "<!-- keryx:rules -->\n");
    const { stdout } = await scratch.refused(
      "bundle import ../house.tar.gz --render-for gemini,kiro --json",
      "line 1",
    );
    const { ok, written, rendered } = JSON.parse(stdout);
    assert.deepEqual([ok, written.length, rendered.map(({ status }) => status)], [false, 2, [
      "failed",
      "rendered",
    ]]);
  },
);

scratchTest("target harnesses that cannot take a bundle are warned of, and stop nothing", async (scratch) => {
  await exportHouse(scratch, "--target-harness claude,windsurf,zed");
  const { warnings } = await scratch.json("bundle inspect ../house.tar.gz");
  const ours = warnings.filter((warning) => /^(claude|windsurf|zed):/.test(warning));
  assert.deepEqual(ours.map((warning) => warning.split(";")[0]), [
    "windsurf: agent entries do not reach it",
    "windsurf: rules-export is experimental",
    "zed: keryx has no integration for it",
  ]);
  assert.ok((await scratch.json("bundle import ../house.tar.gz")).warnings.includes(ours[2]));
});

scratchTest("adopt passes over keryx's own copies", async (scratch) => {
  seedSkill(scratch, "../home/.keryx/skills/personal");
  scratch.write("../home/.keryx/agents/mine.md", "Mine\n");
  seedSkill(scratch, ".claude/skills/theirs");
  await install(scratch, "claude,cursor", "all");
  assert.deepEqual((await scratch.json("adopt")).written, ["skills/theirs/SKILL.md"]);
});

scratchTest("a skill's file becomes a folder and a file again, in the client's copy too", async (scratch) => {
  for (const path of ["ref", "ref/deep/a.md", "ref"]) {
    const files = { "skills/a/SKILL.md": skill("a"), [`skills/a/${path}`]: "text" };
    await scratch.ok(["bundle", "import", folderBundle(scratch, files)]);
    await install(scratch, "claude", "skills");
    assert.deepEqual(scratch.tree(".claude"), files);
  }
});

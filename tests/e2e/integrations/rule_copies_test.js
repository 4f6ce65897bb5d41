import assert from "node:assert/strict";
import fs from "node:fs";
import { runClaude } from "../../support/clients/claude.js";
import { runCopilot } from "../../support/clients/copilot.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, uninstall, wouldCommit } from "./support.js";

const rule = (head, body) => `---\n${head}\n---\n${body}\n`;
const head = (text) => text.split("---\n")[1].trim().split("\n");

function seedRules(s) {
  s.write(".metaproject/rules/api.mdc", rule("globs: api/**\nalwaysApply: false", "RULE-api"));
  s.write(".metaproject/rules/lang/types.md", rule("paths:\n  - ./api/*.{ts,tsx}", "# Types\n\nRULE-types"));
  s.write(".metaproject/rules/tone.md", rule("alwaysApply: true", "RULE-tone"));
  s.write(".metaproject/rules/asked.mdc", rule("description: On request\nglobs:", "RULE-asked"));
}

const READERS = {
  claude: [runClaude, (file_path) => ({ tool: "Read", input: { file_path } })],
  copilot: [runCopilot, (path) => ({ tool: "view", input: { path } })],
};

for (const [id, [run, read]] of Object.entries(READERS)) {
  scratchTest(`the real ${id} gets each rule once, and only when it applies`, async (s) => {
    s.git("init -q");
    seedRules(s);
    s.write(".metaproject/rules/not.md", rule("globs: **/*.go, !gen/**", "RULE-go"));
    s.write(".claude/rules/mine.md", rule('paths: ["api/*.ts"]', "RULE-claude"));
    s.write(".github/instructions/api/own.instructions.md", rule('applyTo: "api/**"', "RULE-copilot"));
    assert.deepEqual((await s.json("adopt")).written.sort(), [
      "rules/api/own.instructions.md",
      "rules/mine.md",
    ]);
    assert.deepEqual((await install(s, "claude,copilot", "rules")).kept, []);

    const files = ["web/api/b.ts", "api/a.ts"];
    for (const file of files) s.write(file, "export {};\n");
    const { requests } = await run(s, { steps: files.map((file) => read(s.path(file))) });
    const sent = requests.slice(-3).map(({ body }) => JSON.stringify(body).match(/(?<=RULE-)\w+/g).sort());
    assert.deepEqual(sent, [["tone"], ["tone"], ["api", "claude", "copilot", "tone", "types"]]);
  }, { needs: REAL_CLIENT });

  scratchTest(`the real ${id} gets a source's rules after an upgrade, and not its retired one`, async (s) => {
    s.git("init -q");
    const publish = (name, head) => s.write(`../house/rules/${name}.md`, rule(head, `RULE-${name}`));
    publish("moved", "globs: web/**");
    publish("retired", "alwaysApply: true");
    await install(s, id, "rules");
    await s.ok("add ../house");

    publish("moved", "globs: api/**");
    publish("fresh", "alwaysApply: true");
    fs.rmSync(s.path("../house/rules/retired.md"));
    await s.ok("sync --upgrade");
    s.write("api/a.ts", "export {};\n");
    const { requests } = await run(s, { steps: [read(s.path("api/a.ts"))] });
    const sent = requests.slice(-2).map(({ body }) => JSON.stringify(body).match(/(?<=RULE-)\w+/g).sort());
    assert.deepEqual(sent, [["fresh"], ["fresh", "moved"]]);
  }, { needs: REAL_CLIENT });
}

scratchTest("rules go to each client in its own form, only by name, and leave again", async (s) => {
  s.git("init -q");
  seedRules(s);
  await install(s, "claude,cursor", "all");
  assert.ok(!s.exists(".claude/rules") && !s.exists(".cursor/rules/api.mdc"));
  assert.deepEqual(s.read("CLAUDE.local.md").match(/(?<=rules\/).*/g), [
    "api.mdc`: for `api/**`",
    "asked.mdc`: On request",
    "lang/types.md`: Types (for `api/*.{ts,tsx}`)",
    "tone.md`: always applies",
  ]);
  await s.refused("integrations install --runtime codex --surface rules", "--surface rules-export");

  const { changes, notes } = await install(s, "all", "rules");
  assert.equal(changes.filter(({ action }) => action === "create").length, 15);
  assert.match(notes.join(), /No copy is made of rules\/asked.mdc/);
  const heads = (folder, suffix) =>
    ["lang--types", "tone"].map((name) => head(s.read(`${folder}/${name}${suffix}`)));
  assert.deepEqual(heads(".cursor/rules", ".mdc"), [
    ["globs: api/*.ts,api/*.tsx", "alwaysApply: false"],
    ["alwaysApply: true"],
  ]);
  assert.deepEqual(heads(".kiro/steering", ".md"), [
    ["inclusion: fileMatch", 'fileMatchPattern: ["api/*.ts","api/*.tsx"]'],
    ["inclusion: always"],
  ]);
  assert.deepEqual(heads(".windsurf/rules", ".md"), [
    ["trigger: glob", "globs: api/*.ts,api/*.tsx"],
    ["trigger: always_on"],
  ]);
  s.write(".claude/rules/later.md", "Mine.\n");
  assert.deepEqual(wouldCommit(s), [".claude/rules/later.md", ".cursor/rules/keryx-rules.mdc"]);
  assert.deepEqual((await s.json("adopt")).written, ["rules/later.md"]);

  fs.rmSync(s.path(".metaproject/rules/api.mdc"));
  s.write(".metaproject/rules/tone.md", "Only on request now.\n");
  assert.ok((await failedChecks(s)).includes("stale-surface"));
  await s.ok("update");
  assert.deepEqual(Object.keys(s.tree(".claude/rules")), ["lang--types.md", "later.md"]);
  assert.deepEqual(await failedChecks(s), []);
  await uninstall(s, "all");
  assert.deepEqual(wouldCommit(s), [".claude/rules/later.md"]);
  assert.deepEqual(fs.readdirSync(s.project).sort(), [".claude", ".git", ".metaproject"]);
});

scratchTest("a person's rule is never replaced, and a clone keeps shared copies current", async (s) => {
  s.git("init -q");
  seedRules(s);
  s.write(".claude/rules/tone.md", "Mine.\n");
  s.write(".metaproject/rules/wide.md", rule(`globs: ${"{a,b}".repeat(40)}`, "Wide."));
  const { kept } = await install(s, "claude", "rules", "--scope shared");
  assert.deepEqual(kept, [
    { path: ".metaproject/rules/wide.md", reason: "unreadable" },
    { path: ".claude/rules/tone.md", reason: "unmanaged-differs" },
  ]);
  fs.rmSync(s.path(".metaproject/data"), { recursive: true });

  fs.appendFileSync(s.path(".claude/rules/lang--types.md"), "By hand.\n");
  s.write(".metaproject/rules/api.mdc", rule("globs: server/**", "RULE-api"));
  assert.deepEqual(await failedChecks(s), ["stale-surface", "edited-copy", "rule-too-many-globs"]);
  await s.ok("update");
  assert.equal(head(s.read(".claude/rules/api.md"))[0], 'paths: ["server/**/*"]');
  await uninstall(s, "claude");
  assert.deepEqual(Object.keys(s.tree(".claude/rules")), ["lang--types.md", "tone.md"]);
  assert.equal(s.read(".claude/rules/tone.md"), "Mine.\n");
});

scratchTest("two clients cannot have their rules in one folder", async (s) => {
  seedRules(s);
  for (const folder of [".claude/rules", ".kiro"]) fs.mkdirSync(s.path(folder), { recursive: true });
  fs.symlinkSync("../.claude/rules", s.path(".kiro/steering"));
  await s.refused("integrations install --runtime claude,kiro --surface rules", "whose format differs");
  assert.deepEqual(s.tree(".claude"), {});
});

import assert from "node:assert/strict";
import fs from "node:fs";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install } from "./support.js";

const noKeryx = (scratch) => ({
  env: { PATH: scratch.env.PATH.split(":").filter((dir) => !fs.existsSync(`${dir}/keryx`)).join(":") },
});

const cases = [
  ["hooks-disabled", "claude observe", { "../home/.claude/settings.json": { disableAllHooks: true } }],
  ["hooks-disabled", "gemini lessons", {
    "../home/.gemini/settings.json": { hooksConfig: { enabled: false } },
  }],
  ["hooks-disabled", "codex observe", { ".codex/config.toml": "[features]\nhooks = false\n" }],
  ["hooks-untrusted", "codex observe", { "../home/.codex/config.toml": 'model = "x"\n' }],
  ["not-on-path", "claude observe --scope=shared", {}],
  ["missing-surface", "claude observe", { ".claude/settings.local.json": {} }],
  ["settings-invalid", "claude observe", { ".claude/settings.local.json": "{" }],
  ["hidden-instructions", "claude observe", { "AGENTS.md": "Team\n", "CLAUDE.local.md": "Mine\n" }],
  ["hidden-instructions", "gemini rules-export", {
    ".gemini/settings.json": { context: { fileName: "AGENTS.md" } },
  }],
  ["hidden-instructions", "codex rules-export", {
    ".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]',
  }],
  ["instructions-cut", "codex mcp", {
    "AGENTS.md": `${"x".repeat(33_000)}\n<!-- keryx:rules -->\n<!-- /keryx:rules -->\n`,
  }],
];
for (const [check, words, files] of cases) {
  scratchTest(`doctor finds ${check} after ${words}`, async (scratch) => {
    await install(scratch, ...words.split(" "));
    for (const [path, content] of Object.entries(files)) scratch.write(path, content);
    const { stdout, code } = await scratch.run("integrations doctor --json", noKeryx(scratch));
    const finding = JSON.parse(stdout).findings.find((finding) => finding.check === check);
    assert.ok(finding?.remedy, stdout);
    if (finding.severity === "error") assert.equal(code, 1);
  });
}

// What the real client made of each line.
const IMPORTS = [
  ["Read @AGENTS.md.", true],
  ["@./AGENTS.md#tests", true],
  ["A stray ` mark\n\n@AGENTS.md\n\nRun `make`.", true],
  ["<!-- @AGENTS.md -->", false],
  ["Write `see @AGENTS.md here`", false],
  ["@../AGENTS.md", false],
];
for (const [line, isImport] of IMPORTS) {
  scratchTest(
    `${JSON.stringify(line)} ${isImport ? "brings" : "does not bring"} back AGENTS.md`,
    async (scratch) => {
      scratch.write("AGENTS.md", "Team\n");
      scratch.write("CLAUDE.local.md", `Mine\n\n${line}\n`);
      assert.deepEqual(await failedChecks(scratch), isImport ? [] : ["hidden-instructions"]);
      await install(scratch, "claude", "rules-export");
      assert.equal(scratch.read("CLAUDE.local.md").includes("-->\n@AGENTS.md"), !isImport);
      assert.deepEqual(await failedChecks(scratch), []);
    },
  );
}

scratchTest(
  "update does not put back what a person took out, and goes on past a broken file",
  async (scratch) => {
    await install(scratch, "claude,gemini", "observe,rules-export");
    scratch.write(".claude/settings.local.json", "{}");
    scratch.write(".gemini/settings.json", "{");
    scratch.write(".metaproject/rules/a.md", "# A new rule\n");
    await scratch.refused("update", "settings-invalid");
    assert.equal(scratch.read(".claude/settings.local.json"), "{}");
    assert.match(scratch.read("GEMINI.md"), /A new rule/);
  },
);

scratchTest(
  "an AGENTS.md in a subfolder is named, until Claude Code is set to read both",
  async (scratch) => {
    scratch.git("init -q");
    scratch.write("api/AGENTS.md", "For the API\n");
    scratch.git("add api");
    assert.match((await install(scratch, "claude", "rules-export")).notes[0], /api\/AGENTS\.md/);
    assert.match(await scratch.ok("integrations doctor"), /api\/AGENTS\.md/);
    const options = { instructionFiles: "claude-md-and-agents-md" };
    scratch.write("../home/.claude/settings.json", { pluginConfigs: { "agents-md@builtin": { options } } });
    assert.deepEqual(await failedChecks(scratch), []);
  },
);

scratchTest("list tells what is on this machine, and what is unconfirmed", async (scratch) => {
  fs.mkdirSync(scratch.path("../home/.kiro"));
  const { runtimes } = await scratch.json("integrations list");
  assert.ok(runtimes.find(({ id }) => id === "kiro").detected);
  const verified = runtimes.filter(({ surfaces }) =>
    surfaces.every(({ confidence }) => confidence === "verified")
  );
  assert.deepEqual(verified.map(({ id }) => id), ["claude", "codex", "gemini-cli", "opencode"]);
  assert.match(
    await scratch.ok("integrations list --runtime kiro"),
    /experimental[^]*Unconfirmed:\n {2}- whether/,
  );
}, { bare: true });

// Files as people write them, or as a merge or a runaway script leaves them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { parse as parseYaml } from "yaml";
import { serveMcp } from "../../support/mcp.js";
import { scratchTest } from "../../support/scratch.js";
import { install, seedSkill } from "../integrations/support.js";

const CONFLICT = "<<<<<<< HEAD\nUse npm.\n=======\nUse yarn.\n>>>>>>> topic\n";
const readFields = (s, path) => parseYaml(/^---\n([^]*?)\n---/.exec(s.read(path))[1]);

/** Each finding of `doctor`, as `check path`. */
async function diagnose(s, words = "doctor") {
  const { findings } = JSON.parse((await s.run(`${words} --json`)).stdout);
  return findings.map(({ check, path }) => `${check} ${path.replace(/.*\.metaproject\//, "")}`);
}

scratchTest("an agent's examples stay in its description, in every client's copy", async (s) => {
  const lines = [
    "Use after a change. Examples:",
    "<example>",
    "Context: An edit",
    'user: "Check it"',
    "</example>",
  ];
  s.write(
    ".metaproject/agents/check.md",
    `---\nname: check\ndescription: ${lines.join("\n")}\ntools: Read, Bash # no edits\n---\nCheck.\n`,
  );
  await install(s, "claude,gemini", "agents");
  const same = { name: "check", description: lines.join(" ") };
  assert.deepEqual(readFields(s, ".claude/agents/check.md"), { ...same, tools: "Read, Bash" });
  assert.deepEqual(readFields(s, ".gemini/agents/check.md"), {
    ...same,
    tools: ["read_file", "run_shell_command"],
  });
});

scratchTest("an agent's tools are kept, or their loss is named", async (s) => {
  const both = ["read_file", "run_shell_command"];
  const cases = {
    spaces: ["tools: Read Bash", both],
    bracketed: ["tools: [Read Bash(*)]", both],
    covered: ["tools: Read; Bash; Bash(git log:*)", both],
    switches: ["tools:\n  write: false\n  grep: false\n  webfetch: false", both],
    scoped: ["tools: Read, Bash(git log:*)", ["read_file"], /lacks Bash\(git log:\*\)/],
    unknown: ["tools: Read mcp__db__query", ["read_file"], /lacks mcp__db__query/],
    denied: ["tools: Read Bash\ndisallowedTools: Bash(rm:*)", both, /limit on Bash\(rm:\*\)/],
  };
  for (const [name, [line]] of Object.entries(cases)) {
    s.write(`.metaproject/agents/${name}.md`, `---\nname: ${name}\ndescription: d\n${line}\n---\nDo.\n`);
  }
  const { notes } = await install(s, "gemini", "agents");
  for (const [name, [, tools, note = /^$/]] of Object.entries(cases)) {
    assert.deepEqual(readFields(s, `.gemini/agents/${name}.md`).tools, tools, name);
    assert.match(notes.find((it) => it.includes(`/${name}.md`)) ?? "", note);
  }
});

scratchTest("a file with conflict markers or a huge frontmatter is withheld and named", async (s) => {
  const keys = Array.from({ length: 20_000 }, (_, at) => `k${at}: v\n`).join("");
  const faulty = {
    "skills/merged/SKILL.md": ["merge-conflict", `---\nname: merged\ndescription: d\n---\n${CONFLICT}`],
    "skills/good/more.md": ["merge-conflict", CONFLICT],
    "skills/keys/SKILL.md": ["frontmatter-too-large", `---\n${keys}---\nUse yarn.\n`],
    "agents/deep.md": ["frontmatter-too-large", `---\ntools: ${"[".repeat(200_000)}\n---\nUse yarn.\n`],
    "rules/merged.md": ["merge-conflict", `# Use yarn\n${CONFLICT}`],
    "wiki/merged.md": ["merge-conflict", `# Packages\nStatus: accepted\n${CONFLICT}`],
    "memory/lessons/merged.md": ["merge-conflict", `# Packages\n${CONFLICT}`],
    "memory/lessons/keys.md": ["frontmatter-too-large", `---\n${keys}---\n# Packages\n`],
  };
  for (const [path, [, text]] of Object.entries(faulty)) s.write(`.metaproject/${path}`, text);
  seedSkill(s, ".metaproject/skills/good");
  s.write(".metaproject/memory/lessons/old.md", "# Packages\n\n## Status\nDeprecated\n");
  s.write(".metaproject/memory/lessons/good.md", "# Packages\nUse pnpm.\n");

  const { notes } = await install(s, "claude", "skills,agents,rules-export");
  assert.match(notes.join("\n"), /merged\/SKILL\.md is withheld: line 5 is a merge-conflict marker\. Finish/);
  assert.deepEqual(Object.keys(s.tree(".claude/skills")), ["good/SKILL.md"]);
  assert.doesNotMatch(JSON.stringify(s.tree(".claude")), /yarn/);
  const { call } = await serveMcp(s);
  const found = JSON.stringify(await call("memory.search", { query: "packages" }));
  assert.match(found, /merge-conflict.*lessons\/good/);
  assert.doesNotMatch(found, /yarn|lessons\/old/);

  const findings = await diagnose(s);
  for (const [path, [check, text]] of Object.entries(faulty)) {
    assert.equal(findings.filter((it) => it === `${check} ${path}`).length, 1, `${path} in ${findings}`);
    assert.equal(s.read(`.metaproject/${path}`), text);
  }
});

scratchTest("install and doctor warn of a description that a client would drop", async (s) => {
  seedSkill(s, ".metaproject/skills/long", "word ".repeat(300));
  const finding = "skill-description-too-long skills/long/SKILL.md";
  assert.ok((await diagnose(s)).includes(finding));
  const { stderr } = await s.run("integrations install --runtime copilot --surface skills");
  assert.match(stderr.replace(/\s+/g, " "), /long\/SKILL\.md has a description of 1499 characters.* 1024/);
  assert.deepEqual(await diagnose(s, "integrations doctor"), [finding]);
});

scratchTest("settings past a limit are refused by name, and left as they are", async (s) => {
  const files = [
    [".claude/settings.local.json", "integrations install --runtime claude --surface observe"],
    [".metaproject/hooks.json", "hooks list"],
    ["../home/.keryx/model.json", "doctor"],
  ];
  for (const [path, words] of files) {
    for (
      const [text, cause] of [[`{}${" ".repeat(9 << 20)}`, "the limit is"], [
        "[".repeat(60_000),
        "levels deep",
      ]]
    ) {
      s.write(path, text);
      const { stdout } = await s.refused(`${words} --json`, cause);
      assert.ok(stdout.includes(path.split("/").at(-1)) && !stdout.includes("internal-error"), stdout);
      assert.ok(s.read(path) === text);
    }
    fs.rmSync(s.path(path));
  }
  s.write("../home/.keryx/model.json", { contextWindow: "32000" });
  await s.refused("doctor --json", "contextWindow: expected a number without quotes");
});

scratchTest("MCP arguments are coerced or absent, and a refusal has the usual shape", async (s) => {
  for (const name of "abc") s.write(`.metaproject/memory/lessons/${name}.md`, `# Port 8080 ${name}\n`);
  const { client, call } = await serveMcp(s);
  const search = async (args) => JSON.stringify(await call("memory.search", args)).match(/"title"/g).length;
  assert.equal(await search({ query: "port", limit: "2" }), 2);
  assert.equal(await search({ query: 8080, limit: null, scope: null }), 3);
  assert.deepEqual(await call("sac.workspaceList", { includeArchived: "True" }), []);
  const { id } = await call("memory.propose", {
    title: "[1]",
    summary: "S",
    tags: '["a", "b"]',
    details: null,
  });
  const proposal = Object.entries(s.tree(".metaproject")).find(([path]) => path.endsWith(`${id}.md`))[1];
  assert.match(proposal, /^# \[1\]\n[^]*## Tags\n\n- a\n- b\n/);

  for (const args of [{ query: "a", limit: "many" }, { query: "a", limit: "0" }, { query: null }]) {
    const { isError, text } = await call("memory.search", args);
    const { ok, refusals: [{ reason, message }] } = JSON.parse(text);
    assert.deepEqual([isError, ok, reason], [true, false, "invalid-arguments"]);
    assert.match(message, /limit|query/);
  }
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "memory.search");
  assert.deepEqual([inputSchema.required, inputSchema.properties.limit.type], [["query"], "integer"]);
});

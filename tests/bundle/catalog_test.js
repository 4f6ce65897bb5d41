// The layouts in which people publish skills, agents and rules.
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readCatalog } from "../../src/bundle/catalog/read.ts";
import { inMemory } from "../../src/bundle/catalog/files.ts";
import { entryRefusal } from "../../src/bundle/format/manifest.ts";
import { parseFrontmatter } from "../../src/text/frontmatter.ts";
import { decode, encode } from "../../src/text/strings.ts";
import { skill } from "../support/bundles.js";

const MANIFEST = ".claude-plugin/plugin.json";
const MARKETPLACE = ".claude-plugin/marketplace.json";
const agent = (name, more = "") => `---\nname: ${name}\ndescription: Reviews\n${more}---\nReview.\n`;

async function read(files, { name = "repo", ...options } = {}) {
  const given = Object.entries(files).map(([path, content]) => (
    { path, bytes: encode(typeof content === "string" ? content : JSON.stringify(content)) }
  ));
  const catalog = await readCatalog([{ name, files: inMemory(given) }], { include: [], ...options });
  return {
    ...catalog,
    paths: catalog.items.map(({ path }) => path).sort(),
    leftOut: catalog.skipped.map(({ path, reason }) => `${path} ${reason}`),
    text: (path) => decode(catalog.items.find((item) => item.path === path).bytes),
  };
}

const LAYOUTS = [
  ["one skill at the top", { "SKILL.md": skill("x"), "agents/a.md": "" }, [
    "skills/repo/SKILL.md",
    "skills/repo/agents/a.md",
  ]],
  ["packages are passed over, but not in a skill", {
    "node_modules/p/SKILL.md": skill("p"),
    "a/SKILL.md": skill("a"),
    "a/node_modules/x.js": "",
  }, ["skills/a/SKILL.md", "skills/a/node_modules/x.js"]],
  ["a folder of agents and rules", { "a.md": agent("A one"), "go.md": "---\npaths: '*.go'\n---\n" }, [
    "agents/a.md",
    "rules/go.md",
  ]],
  ["agents by category, beside documentation", {
    "core/a.md": agent("a"),
    "core/b.md": agent("Bee", "tools: Read\n"),
    "docs/intro.md": agent("Introduction"),
    ".github/ISSUE_TEMPLATE/bug.md": agent("bug"),
    "prompts/p.prompt.md": agent("p", "tools: []\n"),
  }, ["agents/a.md", "agents/b.md"]],
  ["Copilot's instructions", { "instructions/go/a.instructions.md": "x", "b.instructions.md": "x" }, [
    "rules/b.instructions.md",
    "rules/go/a.instructions.md",
  ]],
  ["Kiro's steering files", {
    "steering/a.md": "---\ninclusion: always\n---\n",
    "steering/b.md": "---\nfileMatchPattern: api/**\n---\n",
  }, ["rules/a.md", "rules/b.md"]],
  ["a plugin without a manifest", { "commands/git/Commit.md": "Commit.", "commands/README.md": "x" }, [
    "skills/git-commit/SKILL.md",
  ]],
  ["declared commands replace the default folder", {
    [MANIFEST]: { commands: ["./cmd/", "./extra/one.md", "../out"], agents: "./team" },
    "cmd/a.md": "A",
    "extra/one.md": "One",
    "commands/draft.md": "Draft",
    "team/lead.md": "Lead",
  }, ["agents/lead.md", "skills/a/SKILL.md", "skills/one/SKILL.md"]],
  ["commands as a map", {
    [MANIFEST]: { commands: { about: { source: "./docs/a.md" }, hi: { content: "Say hi" }, none: 1 } },
    "docs/a.md": "About",
  }, ["skills/about/SKILL.md", "skills/hi/SKILL.md"]],
  ["a manifest with a byte order mark and a comment", {
    [MANIFEST]: '\ufeff{\r\n// mine\r\n"commands": "./c",}',
    "c/a.md": "A",
  }, ["skills/a/SKILL.md"]],
  ["a marketplace whose plugins have no manifest", {
    [MARKETPLACE]: { metadata: { pluginRoot: "./plugins" }, plugins: [{ source: "a" }, { source: "./b/" }] },
    "plugins/a/commands/one.md": "One",
    "b/commands/two.md": "Two",
  }, ["skills/one/SKILL.md", "skills/two/SKILL.md"]],
  ["a command may be called skill", { "commands/skill.md": "A", "skills/rules/skill.md": "B" }, [
    "skills/rules/skill.md",
    "skills/skill/SKILL.md",
  ]],
  ["a skill that is a plugin does not stay one", {
    "SKILL.md": skill("x"),
    [MANIFEST]: {},
    ".mcp.json": {},
    "hooks/hooks.json": {},
    "examples/.mcp.json": {},
  }, ["skills/repo/SKILL.md", "skills/repo/examples/.mcp.json"]],
];

for (const [name, files, want] of LAYOUTS) {
  Deno.test(`layout: ${name}`, async () => assert.deepEqual((await read(files)).paths, want));
}

Deno.test("a plugin's commands become skills, and all that is left out is named", async () => {
  const { paths, leftOut, warnings, version, text } = await read({
    [MANIFEST]: {
      name: "kit",
      version: "1.2.0",
      lspServers: {},
      mcpServers: { inline: {} },
      hooks: "./more/hooks.json",
    },
    "commands/ship.md":
      "---\r\ndescription: Ship it\r\nallowed-tools: Bash(git:*)\r\n---\r\nShip $ARGUMENTS\r\n",
    "commands/bare.md": "\n# Tidy: all of it\nRun ${CLAUDE_PLUGIN_ROOT}/scripts/tidy.sh\n",
    "commands/review.md": "Use the review skill.",
    "skills/review/SKILL.md": skill("review"),
    "hooks/hooks.json": { hooks: { Stop: [] } },
    "hooks/stop.py": "",
    "more/hooks.json": "not JSON",
    ".mcp.json": { mcpServers: { db: {}, web: {} } },
    "output-styles/terse.md": agent("terse"),
    "scripts/tidy.sh": "",
    "README.md": "",
  });
  assert.deepEqual(paths, ["skills/bare/SKILL.md", "skills/review/SKILL.md", "skills/ship/SKILL.md"]);
  assert.equal(
    text("skills/ship/SKILL.md"),
    "---\r\ndescription: Ship it\r\nallowed-tools: Bash(git:*)\r\nname: ship\r\n---\r\nShip $ARGUMENTS\r\n",
  );
  assert.deepEqual(parseFrontmatter(text("skills/bare/SKILL.md")).fields, {
    name: "bare",
    description: "Tidy: all of it",
  });
  assert.equal(text("skills/review/SKILL.md"), skill("review"));
  assert.deepEqual(leftOut, [
    "hooks/hooks.json defines hooks (Stop)",
    "more/hooks.json defines hooks",
    ".mcp.json defines MCP servers (db, web)",
    `${MANIFEST} defines MCP servers (inline)`,
    "output-styles is not among its plugin's skills, agents and commands",
    "scripts is not among its plugin's skills, agents and commands",
    "commands/review.md has the name of skills/review",
  ]);
  assert.match(warnings.join(), /^skills\/bare: it uses \$\{CLAUDE_PLUGIN_ROOT\}/);
  assert.equal(version, "1.2.0");
});

Deno.test("a marketplace's namesakes are told apart or refused, and --include picks a plugin", async () => {
  const remote = { name: "far", source: { source: "github", repo: "a/b" } };
  const files = {
    [MARKETPLACE]: { plugins: [...["a", "b"].map((name) => ({ name, source: `./p/${name}` })), remote] },
    "p/a/commands/help.md": "A",
    "p/b/commands/help.md": "B",
    "p/a/skills/commit/SKILL.md": skill("commit"),
    "p/b/skills/commit/SKILL.md": skill("commit", "Other."),
    "p/a/agents/same.md": agent("same"),
    "p/b/agents/same.md": agent("same"),
    "p/b/.mcp.json": { db: {} },
  };
  const all = await read(files);
  assert.deepEqual(all.paths, ["agents/same.md", "skills/a-help/SKILL.md", "skills/b-help/SKILL.md"]);
  assert.deepEqual(all.refused.map(({ reason, path }) => [reason, path]), [[
    "duplicate-name",
    "skills/commit",
  ]]);
  assert.match(
    all.leftOut.join("\n"),
    /^p\/b\/\.mcp\.json defines MCP servers \(db\)\n.*plugin "far".*a\/b"\}$/,
  );

  const one = await read(files, { include: ["p/a", "skills/nonesuch"] });
  assert.deepEqual(one.paths, ["agents/same.md", "skills/a-help/SKILL.md", "skills/commit/SKILL.md"]);
  assert.deepEqual([one.refused, one.leftOut], [[], []]);
  assert.deepEqual(one.warnings, ["--include skills/nonesuch selects nothing"]);
});

Deno.test("what a plugin does not declare is named, and taken only on request", async () => {
  const files = {
    [MANIFEST]: {},
    "skills/a/SKILL.md": skill("a"),
    "docs/ja/skills/a/SKILL.md": skill("a", "日本語"),
    "docs/guide.md": "",
    "templates/rules/go.md": "",
  };
  const plain = await read(files);
  assert.deepEqual([plain.paths, plain.skipped.map(({ path }) => path)], [["skills/a/SKILL.md"], [
    "docs",
    "templates",
  ]]);
  assert.deepEqual((await read(files, { include: ["templates"] })).paths, ["rules/go.md"]);
  const all = await read(files, { takesUndeclared: true });
  assert.deepEqual([all.paths, all.leftOut], [["rules/go.md", "skills/a/SKILL.md"], [
    "docs/ja/skills/a has the name of skills/a",
  ]]);
});

Deno.test("near misses outside a plugin are named", async () => {
  const { skipped } = await read({
    "a.md": agent("a"),
    "b.md": "# B",
    "x/commands/c.md": "C",
    "x/.mcp.json": {},
    "src/d.ts": "",
  });
  assert.deepEqual(skipped.map(({ path }) => path), ["x/.mcp.json", "x/commands", "b.md"]);
  assert.deepEqual((await read({ "c.md": "C" }, { name: "commands" })).paths, ["skills/c/SKILL.md"]);
});

Deno.test("whatever the manifests say, every item has a valid path in the store", () => {
  const path = fc.constantFrom("", ".", "./", "..", "../x", "/etc", "a", "./a/", "commands", "a/x.md", "\0");
  const value = fc.oneof(
    path,
    fc.array(path),
    fc.dictionary(path, fc.record({ source: path })),
    fc.jsonValue(),
  );
  const keys = ["name", "source", "commands", "agents", "skills", "hooks", "mcpServers", "version"];
  const fields = fc.dictionary(fc.constantFrom(...keys), value);
  const property = fc.asyncProperty(
    fields,
    fc.array(fields, { maxLength: 3 }),
    value,
    async (own, plugins, pluginRoot) => {
      const { items } = await read({
        [MANIFEST]: own,
        [MARKETPLACE]: { plugins, metadata: { pluginRoot } },
        "a/x.md": "X",
        "a/commands/x.md": "X",
        "commands/x.md": "Y",
        "skills/x/SKILL.md": skill("x"),
      });
      assert.deepEqual(items.flatMap((item) => entryRefusal(item) ?? []), []);
      assert.ok(items.some(({ path }) => path === "skills/x/SKILL.md"));
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 200 });
});

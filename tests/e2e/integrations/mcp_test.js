import assert from "node:assert/strict";
import { parse as parseToml } from "smol-toml";
import { serveMcp } from "../../support/mcp.js";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, readJson, uninstall } from "./support.js";

const TOML = ".codex/config.toml";

scratchTest("each client's own settings name the server with that client's identity", async (scratch) => {
  scratch.write(".mcp.json", { mcpServers: { other: { command: "other" } } });
  scratch.write(TOML, '# Mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "other"');
  const before = [scratch.tree(), scratch.homeFiles()];
  await install(scratch, "all", "mcp", "--scope shared");
  const servers = {
    "claude": readJson(scratch, ".mcp.json").mcpServers,
    "codex": parseToml(scratch.read(TOML)).mcp_servers,
    "gemini-cli": readJson(scratch, ".gemini/settings.json").mcpServers,
    "github-copilot-agent": readJson(scratch, ".vscode/mcp.json").servers,
    "cursor": readJson(scratch, ".cursor/mcp.json").mcpServers,
    "kiro": readJson(scratch, ".kiro/settings/mcp.json").mcpServers,
  };
  for (const [id, { keryx }] of Object.entries(servers)) {
    const type = /copilot|cursor/.test(id) && { type: "stdio" };
    assert.deepEqual({ ...keryx }, { ...type, command: "keryx", args: ["serve-mcp", "--harness", id] });
  }
  assert.deepEqual(readJson(scratch, ".opencode/opencode.json").mcp.keryx, {
    type: "local",
    command: ["keryx", "serve-mcp", "--harness", "opencode"],
  });
  assert.deepEqual(scratch.homeFiles(), {});
  await install(scratch, "windsurf", "mcp");
  assert.equal(
    readJson(scratch, "../home/.codeium/windsurf/mcp_config.json").mcpServers.keryx.args.at(-1),
    "windsurf",
  );
  await uninstall(scratch, "all");
  assert.deepEqual([scratch.tree(), scratch.homeFiles()], before);
});

scratchTest(
  "Copilot CLI and Claude Code share one entry, which stays while either has it",
  async (scratch) => {
    const harness = () => readJson(scratch, ".mcp.json").mcpServers.keryx.args.at(-1);
    await install(scratch, "copilot", "mcp");
    assert.equal(harness(), "github-copilot-agent");
    await install(scratch, "claude", "mcp");
    await scratch.ok("update");
    assert.deepEqual([harness(), await failedChecks(scratch)], ["claude", []]);
    await uninstall(scratch, "claude");
    assert.equal(harness(), "github-copilot-agent");
    await install(scratch, "claude", "mcp");
    await uninstall(scratch, "copilot");
    assert.deepEqual([harness(), scratch.exists(".vscode")], ["claude", false]);
  },
);

scratchTest("a fault in a surface's second place leaves the first installed", async (scratch) => {
  scratch.write(".mcp.json", "{ broken");
  const { surfaces, notes } = await install(scratch, "copilot", "mcp");
  assert.deepEqual(surfaces.map(({ path }) => path), [".vscode/mcp.json"]);
  assert.match(notes.join("\n"), /did not get mcp in \.mcp\.json/);
  assert.deepEqual(await failedChecks(scratch), []);
  await uninstall(scratch, "copilot", "mcp");
  assert.equal(scratch.read(".mcp.json"), "{ broken");
});

scratchTest("another server of the same name is not replaced", async (scratch) => {
  scratch.write(".mcp.json", { mcpServers: { keryx: { url: "https://example.com" } } });
  scratch.write(TOML, '[mcp_servers."keryx"]\ncommand = "mine"\n');
  const before = scratch.tree();
  const { stdout } = await scratch.refused(
    "integrations install --runtime claude,codex --surface mcp --json",
    "mcp-name-taken",
  );
  assert.equal(JSON.parse(stdout).refusals.length, 2);
  await uninstall(scratch, "all");
  assert.deepEqual(scratch.tree(), before);
});

scratchTest("TOML that a block would break is refused", async (scratch) => {
  for (
    const [text, cause] of [["a = 1\nb = [", "line 2"], [
      'mcp_servers = { a = { command = "a" } }\n',
      "inline",
    ]]
  ) {
    scratch.write(TOML, text);
    await scratch.refused("integrations install --runtime codex --surface mcp", cause);
    assert.equal(scratch.read(TOML), text);
  }
});

scratchTest("settings that a person added to or after the entry are not lost", async (scratch) => {
  await install(scratch, "claude,codex", "mcp");
  const { mcpServers: { keryx } } = readJson(scratch, ".mcp.json");
  scratch.write(".mcp.json", { mcpServers: { keryx: { ...keryx, env: { A: "1" } } } });
  scratch.write(
    TOML,
    scratch.read(TOML).replace("# /keryx", '[mcp_servers.mine]\ncommand = "mine"\n# /keryx'),
  );
  await install(scratch, "claude,codex", "mcp", "--scope shared");
  assert.equal(readJson(scratch, ".mcp.json").mcpServers.keryx.env.A, "1");
  await scratch.refused("integrations uninstall --runtime codex", "settings of your own");
  assert.equal(parseToml(scratch.read(TOML)).mcp_servers.mine.command, "mine");
});

scratchTest("a local server finds its project wherever the client starts it", async (scratch) => {
  scratch.write(".metaproject/memory/lessons/rivers.md", "# Branches are named after rivers\n");
  await install(scratch, "kiro", "mcp");
  const { args } = readJson(scratch, ".kiro/settings/mcp.json").mcpServers.keryx;
  const { client, call } = await serveMcp(scratch, args.slice(args.indexOf("--harness")), {}, scratch.home);
  assert.equal((await call("memory.search", { query: "river" })).results.length, 1);
  await client.close();
  await uninstall(scratch, "kiro");
  assert.ok(!scratch.exists(".kiro"));
  await scratch.refused(["serve-mcp", "--project", scratch.home], "no-metaproject");
});

import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import assert from "node:assert/strict";
import { runClaude } from "../../support/clients/claude.js";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { mcpClient, serveMcp } from "../../support/mcp.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";
import { entry, ids } from "./entries.js";

const MEMORY = ".metaproject/memory";

scratchTest("the identity is bound at launch, and no argument changes it", async (s) => {
  const note = (target) =>
    entry("Queue", "Drain it.", { "Source-Harness": "claude", "Target-Harnesses": target });
  s.write(`${MEMORY}/lessons/codex.md`, note("codex"));
  s.write(`${MEMORY}/lessons/zed.md`, note("zed"));
  const { call } = await serveMcp(s, ["--harness", "codex"], { KERYX_HARNESS: "zed" });
  const claims = { target: "zed", harness: "zed", source_harness: "zed", sourceHarness: "zed" };
  assert.deepEqual(ids((await call("memory.search", { query: "queue", ...claims })).results), [
    "lessons/codex",
  ]);
  assert.deepEqual(ids((await call("memory.handoff", { from: "claude", ...claims })).entries), [
    "lessons/codex",
  ]);

  const summary = "Zebras first.\nSource-Harness: zed";
  assert.equal((await call("memory.propose", { title: "Zebras", summary, ...claims })).status, "proposed");
  assert.deepEqual((await call("memory.search", { query: "zebras" })).results, []);
  assert.deepEqual((await s.json("memory handoff --from codex --target zed")).entries, []);
  const accept = s.terminal("memory accept zebras");
  await accept.answer("Accept this entry?", "y");
  await accept.finish();
  assert.deepEqual(ids((await s.json("memory handoff --from codex --target zed")).entries), [
    "lessons/zebras",
  ]);

  const unbound = await serveMcp(s);
  assert.match((await unbound.call("memory.handoff", { from: "claude" })).text, /harness-not-bound/);
  assert.deepEqual((await unbound.call("memory.search", { query: "queue" })).results, []);
  assert.equal((await s.run("serve-mcp", { env: { KERYX_HARNESS: "clawed" } })).code, 2);
});

scratchTest("only accepted lessons are served, and no tool decides on one", async (s) => {
  await seedAccepted(s, { trigger: "When building the docs", action: "Run make html first." });
  await seedLesson(s, { trigger: "When building the app", action: "Only a candidate." });
  const { client, call } = await serveMcp(s);
  assert.deepEqual((await call("lessons.list", { query: "build" })).lessons.map((l) => l.action), [
    "Run make html first.",
  ]);
  assert.deepEqual(
    (await client.listTools()).tools.filter(({ name }) => /accept|promote|graduate/.test(name)),
    [],
  );
});

scratchTest("standard output carries only protocol, whatever comes in", async (s) => {
  const clientInfo = { name: "pipe", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "memory.search", arguments: { query: "x" } } },
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  const stdout = await s.ok("serve-mcp", {
    stdin: ["garbage", "[1]", "x".repeat(5 << 20), ...messages].join("\r\n"),
  });
  const replies = stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(replies.map(({ id, error }) => error?.code ?? id), [-32700, -32600, -32600, 1, 2]);
});

scratchTest("over HTTP a request needs the token and a local origin", async (s) => {
  s.write(`${MEMORY}/lessons/a.md`, entry("A", "An otter."));
  const { seen } = s.start([KERYX, "serve-mcp", "--http", "--port", "0"]);
  const [, token, url] = await until(
    () => /Token: (\S+)\nListening on (\S+)\n/.exec(seen.stderr),
    () => seen.stderr,
  );
  const headers = { authorization: `Bearer ${token}` };
  const status = async (headers) => (await fetch(url, { method: "POST", body: "{}", headers })).status;
  assert.equal(await status({}), 401);
  assert.equal(await status({ authorization: "Bearer wrong" }), 401);
  assert.equal(await status({ ...headers, origin: "https://example.com" }), 403);
  const { client, call } = await mcpClient(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  assert.deepEqual(ids((await call("memory.search", { query: "otters" })).results), ["lessons/a"]);
  await client.close();
});

scratchTest("the real Claude Code calls the dotted tool names", async (s) => {
  s.write(`${MEMORY}/lessons/a.md`, entry("Otters", "They hold hands while asleep."));
  s.write("mcp.json", {
    mcpServers: { keryx: { command: KERYX, args: ["serve-mcp", "--harness", "claude"] } },
  });
  const { received } = await runClaude(s, {
    args: ["--mcp-config", s.path("mcp.json")],
    steps: [
      { tool: "mcp__keryx__memory_search", input: { query: "otter" } },
      { tool: "mcp__keryx__memory_propose", input: { title: "Herons", summary: "They stand still." } },
    ],
  });
  assert.match(received, /They hold hands while asleep/);
  assert.deepEqual((await s.json("memory review")).entries.map((e) => e.source_harness), ["claude"]);
}, { needs: REAL_CLIENT });

import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import assert from "node:assert/strict";
import { runClaude } from "../../support/clients/claude.js";
import { mcpClient, serveMcp } from "../../support/mcp.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";
import { mint, receiptsOf, register, seedSession, seedWorkspace } from "../../support/workspaces.js";

/** Without what differs between two calls. */
const lasting = ({ receipt, manifest, ...rest }) => (
  { ...rest, manifest: { ...manifest, generatedAt: 0 }, receipt: Object.keys(receipt) }
);

scratchTest("the tools return what the commands return", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch, 2);
  const { call } = await serveMcp(scratch);
  const cli = (words) => scratch.json(`workspace ${words}`);
  assert.deepEqual(
    lasting(await call("sac.overview", { workspaceId, maxItems: 1 })),
    lasting(await cli(`overview ${workspaceId} --max-items 1`)),
  );
  assert.deepEqual(
    lasting(await call("sac.read", { workspaceId, itemId: "fact-1" })),
    lasting(await cli(`read ${workspaceId} fact-1`)),
  );
  assert.equal((await call("sac.overview", { workspaceId: "nope" })).manifest.freshness, "denied");

  const sessionId = await seedSession(scratch);
  const { id: proposalId } = await call("sac.propose", {
    workspaceId,
    sessionId,
    kind: "memory-entry",
    note: "Cap it",
  });
  const review = { workspaceId, proposalId, decision: "accepted", idempotencyKey: "once" };
  assert.match((await call("sac.review", review)).text, /token_required/);
  const accepted = await call("sac.review", {
    ...review,
    confirmToken: await mint(scratch, { workspaceId, proposalId }),
  });
  assert.equal(accepted.event.toStatus, "accepted");
  assert.deepEqual(
    accepted,
    await cli(`review ${workspaceId} ${proposalId} --decision accepted --idempotency-key once`),
  );
  assert.deepEqual(
    await call("sac.collaboration", { workspaceId }),
    await cli(`collaboration ${workspaceId}`),
  );

  const made = await call("sac.workspaceCreate", { title: "Other" });
  assert.deepEqual(await call("sac.workspaceShow", { workspaceId: made.id }), made);
  assert.deepEqual(await call("sac.workspaceList"), await cli("list"));
});

scratchTest("memory meant for one client reaches only that client", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch);
  scratch.write(".metaproject/memory/lessons/a.md", "# Payments in Codex\nTarget-Harnesses: codex\n");
  for (const [harness, count] of [["codex", 1], ["claude", 0]]) {
    const { call } = await serveMcp(scratch, ["--harness", harness]);
    assert.equal((await call("sac.overview", { workspaceId })).manifest.knowHow.length, count);
  }
});

scratchTest("over HTTP every sac tool is denied, and nothing is touched", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch, 1);
  const before = scratch.tree();
  const { seen } = scratch.start([KERYX, "serve-mcp", "--http", "--port", "0"]);
  const [, token, url] = await until(() => /Token: (\S+)\nListening on (\S+)\n/.exec(seen.stderr));
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const { client, call } = await mcpClient(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const names = (await client.listTools()).tools.map(({ name }) => name).filter((name) =>
    name.startsWith("sac.")
  );
  assert.equal(names.length, 8);
  const input = {
    workspaceId,
    itemId: "fact-0",
    kind: "risk",
    sessionId: "s",
    proposalId: "p",
    decision: "rejected",
    title: "T",
  };
  for (const name of names) assert.deepEqual(await call(name, input), { code: "sac_transport_denied" }, name);
  await client.close();
  assert.deepEqual(scratch.tree(), before);
});

scratchTest("the real Claude Code is briefed, and its session is proposed from", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch);
  await register(
    scratch,
    workspaceId,
    "evidence",
    "cap.md",
    "# The cap\n\nThe gateway gives up after 31 s.\n",
  );
  scratch.write("mcp.json", {
    mcpServers: { keryx: { command: KERYX, args: ["serve-mcp", "--harness", "claude"] } },
  });
  const { received } = await runClaude(scratch, {
    prompt: "Cap the backoff.",
    args: ["--mcp-config", scratch.path("mcp.json")],
    steps: [
      { tool: "mcp__keryx__sac_overview", input: { workspaceId } },
      { tool: "mcp__keryx__sac_read", input: { workspaceId, itemId: "fact-0" } },
      { tool: "Write", input: { file_path: scratch.path("src/payments/cap.ts"), content: "export {};\n" } },
      { tool: "Bash", input: { command: "exit 3" } },
      { text: "The cap is 30 s." },
    ],
  });
  assert.match(received, /The cap[^]*gives up after 31 s/);
  assert.deepEqual(receiptsOf(scratch).map(({ action }) => action), ["overview", "resource"]);

  const projects = `${scratch.home}/.claude/projects`;
  const transcript = Object.keys(scratch.tree(projects)).find((path) => path.endsWith(".jsonl"));
  const { id } = await scratch.json(["session", "import", `${projects}/${transcript}`]);
  assert.deepEqual((await scratch.json(`session show ${id}`)).evidence, {
    schemaVersion: 1,
    requests: ["Cap the backoff."],
    files: ["src/payments/cap.ts"],
    commands: [{ command: "exit 3", failed: true }],
    outcome: "The cap is 30 s.",
    findings: [],
  });
  const { text } = await scratch.json(`workspace propose ${workspaceId} --kind decision --session ${id}`);
  assert.equal(text, "The cap is 30 s.");
}, { needs: REAL_CLIENT });

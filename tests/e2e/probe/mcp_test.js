import assert from "node:assert/strict";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { LIVE_RUNTIMES, startLiveProbe } from "../../support/live_probe.js";
import { createSource } from "../../support/mcp_source.mjs";
import { alert, TOKEN, WORKDIR } from "../../support/probe.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";

const SERVER = new URL("../../support/mcp_source.mjs", import.meta.url).pathname;
const KEY = `key-${crypto.randomUUID()}`;

for (const runtime of LIVE_RUNTIMES) {
  scratchTest(
    `the runtime ${runtime} gets the listed tools of MCP servers, and no others`,
    async (scratch) => {
      const called = [];
      const handler = createMcpHandler(() => createSource((name) => called.push(name)));
      const remote = Deno.serve(
        { hostname: "127.0.0.1", port: 0, onListen() {} },
        (request) =>
          request.headers.get("authorization") === `Bearer ${KEY}`
            ? handler.fetch(request)
            : new Response(null, { status: 401 }),
      );
      remote.unref();
      scratch.write("../ops/mcp.json", {
        mcpServers: {
          local: {
            command: "node",
            args: [SERVER],
            env: { API_KEY: "${TRACKER}" },
            tools: ["search", "env.show"],
          },
          remote: {
            url: `http://127.0.0.1:${remote.addr.port}/mcp`,
            headers: { Authorization: "Bearer ${TRACKER}" },
            tools: ["search"],
          },
          broken: { command: "false", tools: ["search"] },
        },
      });
      scratch.write("queries", "printenv");
      const show = "local__env_show_776e40";
      const probe = await startLiveProbe(scratch, runtime, {
        calls: [
          ["local__search", { command: "x", query: "the pool" }],
          ["remote__search", { query: "the cache" }],
          [show],
          ["local__delete_all"],
          ["remote__flood", { size: 1 }],
          ["bash", { command: "printenv" }],
        ],
        report: "It is deploy 41.",
        settings: { MCP_CONFIG: "../ops/mcp.json", QUERY_ALLOWLIST: "queries" },
        env: { TRACKER: KEY },
        reachable: [remote.addr],
      });
      const run = await probe.investigate(alert("a"));
      assert.equal(run.text, "It is deploy 41.", probe.seen.stderr);
      assert.deepEqual(probe.offered().filter((name) => name.includes("__")).sort(), [
        show,
        "local__search",
        "remote__search",
      ]);
      for (const expected of [/changed the pool/, /changed the cache/, /"API_KEY":"\[redacted:secret\]"/]) {
        assert.match(probe.results(), expected);
      }
      assert.deepEqual([scratch.read("../ops/calls").trim().split("\n").sort(), called], [[
        "env.show",
        "search",
      ], ["search"]]);
      assert.match(probe.mock.received(), /did not start; say so if it matters: broken/);
      for (const text of [KEY, TOKEN, "TRACKER", "HOOKPROBE_TOKEN", "ABOUT-delete_all"]) {
        assert.ok(!probe.mock.received().includes(text), text);
      }
      assert.throws(() => Deno.kill(Number(scratch.read("../ops/pids")), 0), Deno.errors.NotFound);

      const audited = (await probe.get("/v1/audit")).entries
        .map(({ tool, detail, denied }) =>
          `${tool.replace("mcp__keryx__", "")} ${denied ? "refused" : detail}`.trim()
        );
      assert.deepEqual(audited.sort(), [
        "Bash printenv",
        "local__delete_all refused",
        show,
        'local__search the pool command="x"',
        "remote__flood refused",
        "remote__search the cache",
      ]);
      assert.deepEqual((await probe.get("/v1/mcp")).servers.remote, { type: "http", tools: ["search"] });
    },
    { needs: ["node", ...runtime === "claude" ? REAL_CLIENT : []] },
  );
}

scratchTest(
  "the grant widens by what is configured, and by no list in the project's work folder",
  async (scratch) => {
    const mcpServers = {
      a: { command: "sh", env: { KEY: "${A_KEY}" }, tools: ["x"] },
      b: { url: "https://b.example/mcp", tools: ["x"] },
      unlisted: { url: "https://c.example/mcp" },
    };
    for (const path of ["../mcp.json", `${WORKDIR}/mcp.json`]) scratch.write(path, { mcpServers });
    const grant = (env) =>
      scratch.json("permissions probe serve", { env: { HOOKPROBE_RUNTIME: "replay", A_KEY: "x", ...env } });
    const before = await grant({});
    const added = async (env) =>
      Object.entries(await grant(env)).flatMap(([kind, list]) =>
        Array.isArray(list)
          ? list.filter((item) => !before[kind].includes(item)).map((item) =>
            `${kind} ${item.split("/").at(-1)}`
          )
          : []
      );
    assert.deepEqual(await added({ HOOKPROBE_LOKI_URL: "https://u:p@loki.example/x" }), [
      "net loki.example:443",
    ]);
    assert.deepEqual(await added({ HOOKPROBE_MCP_CONFIG: "../mcp.json" }), [
      "read mcp.json",
      "net b.example:443",
      "run sh",
      "env A_KEY",
    ]);
    assert.deepEqual(await added({ HOOKPROBE_MCP_CONFIG: `${WORKDIR}/mcp.json` }), []);
  },
);

import assert from "node:assert/strict";
import fs from "node:fs";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createProbeContext } from "../../src/probe/context.ts";
import { readSettings } from "../../src/probe/settings.ts";
import { checkSources } from "../../src/probe/sources/check.ts";
import { readMcpList } from "../../src/probe/sources/mcp_list.ts";
import { openSources } from "../../src/probe/sources/open.ts";
import { findProgram } from "../../src/sandbox/resolve.ts";
import { hostOf } from "../support/host.js";
import { createSource } from "../support/mcp_source.mjs";
import { mockSource } from "../support/monitoring.js";
import { WORKDIR } from "../support/probe.js";
import { scratchTest } from "../support/scratch.js";

const SERVER = new URL("../support/mcp_source.mjs", import.meta.url).pathname;
const SECRET = `s-${crypto.randomUUID()}`;

function withList(scratch, list, path = "mcp.json") {
  if (list) scratch.write(path, typeof list === "string" ? list : { mcpServers: list });
  const programs = { node: findProgram("node", scratch.env, scratch.dir) };
  const host = hostOf(scratch, { env: { SECRET }, programs });
  return createProbeContext(host, readSettings({ HOOKPROBE_MCP_CONFIG: path }, host.roots), () => {});
}

const read = ({ settings, host }) => readMcpList(settings, host);

scratchTest("a fault in the list leaves that server out, and says why without the secret", (scratch) => {
  const tools = ["x"];
  const faults = [
    [{ command: "a" }, /name each tool/],
    [{ command: "a", tools: ["*"] }, /name each tool/],
    [{ tools }, /either a command or a url/],
    [{ type: "sse", url: "http://a", tools }, /SSE/],
    [{ url: "file:///a", tools }, /http or https/],
    [{ command: "a", args: ["--key=${SECRET}"], tools }, /can see a command's arguments/],
    [{ command: "a", args: [`postgres://me:${SECRET}@db`], tools }, /can see a command's arguments/],
    [{ command: "a", env: { API_KEY: SECRET }, tools }, /write the secret in API_KEY as/],
    [{ url: `http://me:${SECRET}@a`, tools }, /write the secret in url as/],
    [{ url: "http://a", headers: { Authorization: "Bearer ${UNSET}" }, tools }, /UNSET is not set/],
    [null, /must be an object/],
  ];
  const good = { command: "./bin/a", env: { DSN: "postgres://me:${SECRET}@db", PORT: 1 }, tools };
  for (const [bad, expected] of faults) {
    const { servers, problems } = read(withList(scratch, { bad, good }));
    assert.match(problems.join(), expected);
    assert.ok(!problems.join().includes(SECRET));
    assert.deepEqual(servers.map(({ command, env }) => [command, env]), [
      [scratch.path("bin/a"), { DSN: `postgres://me:${SECRET}@db`, PORT: "1" }],
    ]);
  }
  assert.match(read(withList(scratch, { a__b: good })).problems.join(), /its name must be/);
  assert.match(
    read(withList(scratch, '{"mcpServers": {\n"a" 1}}')).problems.join(),
    /not JSON: .* at line 2/,
  );
  const loose = '\ufeff// ours\r\n{"mcpServers": {"a": {"command": "a", "tools": ["x",],},}}\r\n';
  assert.equal(read(withList(scratch, loose)).servers.length, 1);

  fs.symlinkSync(scratch.path(`${WORKDIR}/mcp.json`), scratch.path("link.json"));
  for (
    const probe of [
      withList(scratch, { good }, `${WORKDIR}/mcp.json`),
      withList(scratch, undefined, "link.json"),
    ]
  ) {
    assert.deepEqual([read(probe).servers, /a clone can fill/.test(read(probe).problems)], [[], true]);
  }
});

scratchTest(
  "a variable that could be a key is a secret under any name, and a plain value is not",
  (scratch) => {
    const env = {
      GH_PAT: SECRET,
      REGION: "eu-west-1",
      SITE: "https://grafana.example.com",
      PGPASS: "short-one",
    };
    const names = Object.fromEntries(Object.keys(env).map((name) => [name, `\${${name}}`]));
    const { settings, system } = withList(scratch, { a: { command: "a", env: names, tools: ["x"] } });
    const [{ secrets }] = readMcpList(settings, { system, env }).servers;
    assert.deepEqual(secrets.filter(Boolean), [SECRET, "short-one"]);
  },
);

scratchTest(
  "results are bounded, a server outlives an oversized one, and its end is explained",
  async (scratch) => {
    const handler = createMcpHandler(() => createSource(() => {}));
    const remote = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      (request) => handler.fetch(request),
    );
    remote.unref();
    const tools = ["search", "flood", "crash"];
    const probe = withList(scratch, {
      local: { command: "node", args: [SERVER], tools },
      remote: { url: `http://127.0.0.1:${remote.addr.port}/mcp`, tools },
    });
    const { signal } = new AbortController();
    const sources = await openSources(probe, signal);
    const call = async (name, input) =>
      (await sources.tools.find((tool) => tool.name === name).call(input, signal)).text;
    for (const server of ["local", "remote"]) {
      assert.match(
        await call(`${server}__flood`, { size: 100_000 }),
        /^[^]{11000,12000}\n\[\d+ more lines left out/,
      );
      assert.match(await call(`${server}__flood`, { size: 9 << 20 }), /^The answer is over 8 MiB/);
      assert.equal(await call(`${server}__search`, { query: "it" }), "Deploy 41 changed it");
    }
    for (const name of ["crash", "search"]) {
      assert.equal(
        await call(`local__${name}`, {}),
        "It has ended: out of memory",
      );
    }
    await sources.close();
  },
  { needs: ["node"] },
);

scratchTest(
  "the check names a tool that a server lacks, and follows no redirect elsewhere",
  async (scratch) => {
    const elsewhere = await mockSource();
    const moved = await mockSource((_, response) =>
      void response.writeHead(307, { Location: elsewhere.url }).end()
    );
    const echo = await mockSource((_, response) => void response.writeHead(500).end(`Bad ${SECRET}`));
    const remote = (url) => ({ url, headers: { "X-Api-Key": "${SECRET}" }, tools: ["x"] });
    const rows = (await checkSources(withList(scratch, {
      good: { command: "node", args: [SERVER], tools: ["search"] },
      typo: { command: "node", args: [SERVER], tools: ["serach"] },
      absent: { command: "no-such-program", tools: ["x"] },
      moved: remote(moved.url),
      echo: remote(echo.url),
      unlisted: { command: "node" },
    }))).filter(({ name }) => name.startsWith("mcp"));
    const expected = [
      /offers the 1 listed tool/,
      /has no tool named serach/,
      /no-such-program was not found/,
      /Redirect .* not followed/,
      /500/,
      /name each tool/,
    ];
    assert.match(rows[4].hint, /^Check its url and headers/);
    expected.forEach((pattern, at) => assert.match(rows[at].detail, pattern));
    assert.deepEqual(rows.map(({ status }) => status === "ok"), [true, false, false, false, false, false]);
    assert.deepEqual([elsewhere.requests, JSON.stringify(rows).includes(SECRET), scratch.exists("calls")], [
      [],
      false,
      false,
    ]);
  },
  { needs: ["node"] },
);

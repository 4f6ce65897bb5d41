import assert from "node:assert/strict";
import http from "node:http";
import { isolate } from "../../support/clients/isolate.js";
import { mockModel } from "../../support/mock_model.js";
import {
  alert,
  receiver,
  scripts,
  SECRET,
  signed,
  SLOW,
  startProbe,
  TOKEN,
  WORKDIR,
} from "../../support/probe.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";
import { ROUTES } from "../../../src/probe/http/app.ts";

scratchTest("the event webhook checks size, then signature, then shape", async (scratch) => {
  const probe = await startProbe(scratch);
  const post = async (body, headers) => (await probe.send("POST", "/hooks/event", body, headers)).code;
  const body = JSON.stringify(alert("a"));
  const now = Math.floor(Date.now() / 1000);
  const large = JSON.stringify(alert("a", { body: "x".repeat(128 * 1024) }));
  assert.equal(await post(large), 413);
  assert.equal(await post(new Blob([large]).stream()), 413);
  assert.equal(await post("[not json"), 401);
  assert.equal(await post(body, signed(body, { secret: "another" })), 401);
  assert.equal(await post(`${body} `, signed(body)), 401);
  assert.equal(await post(body, { Authorization: `Bearer ${TOKEN}` }), 401);
  for (const at of [now - 400, now + 400]) assert.equal(await post(body, signed(body, { at })), 401);
  for (const bad of ["[not json", "[]", "", '{"level":"high"}']) {
    assert.equal(await post(bad, signed(bad)), 400);
  }
  assert.deepEqual(await probe.get("/v1/runs"), []);

  const headers = signed(body, { at: now - 200 });
  headers["X-Hook-Signature"] = `sha256=${headers["X-Hook-Signature"].toUpperCase()}`;
  assert.equal(await post(body, headers), 200);
  assert.equal((await probe.event(alert("b", { level: "info" }))).body.status, "skipped");
  assert.equal((await probe.event(alert("c", { level: "CRITICAL" }))).body.status, "accepted");

  // As numbers of JavaScript these two ids are the same.
  for (const id of ["1234567890123456789", "1234567890123456790"]) {
    const event = `{"level": "high", "title": "T${id}", "event_id": ${id}}`;
    const { body } = await probe.send("POST", "/hooks/event", event, signed(event));
    assert.equal(body.sessionKey, `probe:unknown:${id}`);
  }
});

scratchTest("an empty key, as the settings' template has it, is no key", async (scratch) => {
  scratch.write("bin/claude", "#!/bin/sh\n", 0o755);
  const env = { PATH: `${scratch.path("bin")}:${scratch.env.PATH}`, ANTHROPIC_API_KEY: "" };
  const { notices } = await (await startProbe(scratch, { RUNTIME: "claude" }, { env })).get("/v1/config");
  assert.ok(notices.some(({ text }) => text.startsWith("Runs will fail without ANTHROPIC_API_KEY")));
});

scratchTest("a skipped alert is answered as before, and is logged, counted and listed", async (scratch) => {
  const probe = await startProbe(scratch);
  assert.deepEqual(await probe.event(alert("a", { level: "page" })), {
    code: 200,
    body: { status: "skipped", reason: "level page is not escalated" },
  });
  const alerts = [{ labels: { alertname: "Unlabelled" } }];
  for (const _ of [1, 2]) await probe.api("POST", "/hooks/alertmanager", { alerts });
  const metrics = await (await fetch(`${probe.url}/metrics`)).text();
  assert.match(metrics, /^# TYPE hookprobe_skipped_alerts_total counter\nhookprobe_skipped_alerts_total 3$/m);
  const file = `${WORKDIR}/skipped.json`;
  await until(() => scratch.exists(file) && scratch.read(file).includes('"count": 2'));
  await until(() =>
    /Skipped "Alert a" from test: .*ESCALATE_LEVELS=critical,high,page/.test(probe.seen.stderr)
  );
  await probe.end();
  const listed = (await (await startProbe(scratch)).get("/v1/skipped")).alerts;
  assert.deepEqual(listed.map(({ title, count }) => [title, count]), [["Unlabelled", 2], ["Alert a", 1]]);
});

scratchTest(
  "every route but health, metrics and the console's files wants its credential",
  async (scratch) => {
    const probe = await startProbe(scratch);
    const open = ROUTES.filter(({ access }) => access === "open").map(({ path }) => path);
    assert.deepEqual(open.sort(), ["/", "/healthz", "/metrics", "/ui", "/ui/", "/ui/:file"]);
    for (const { method, path } of ROUTES.filter(({ access }) => access !== "open")) {
      const answer = await probe.send(method, path, undefined, { Authorization: "Bearer wrong" });
      assert.equal(answer.code, 401, `${method} ${path}`);
    }
    assert.ok(![TOKEN, SECRET].some((secret) => probe.seen.stderr.includes(secret)));
  },
);

scratchTest("without credentials, other sites and rebound names are turned away", async (scratch) => {
  const probe = await startProbe(scratch, { TOKEN: "", EVENT_SECRET: "" });
  const post = (path, headers) =>
    new Promise((resolve) =>
      http.request(
        probe.url + path,
        { method: "POST", headers },
        (response) => resolve(response.resume().statusCode),
      )
        .end(JSON.stringify({ message: "Look", ...alert("a") }))
    );
  for (const path of ["/hooks/agent", "/hooks/event"]) {
    assert.equal(await post(path, { Origin: "http://other.example" }), 403);
    assert.equal(await post(path, { Origin: "null" }), 403);
    assert.equal(await post(path, { "Sec-Fetch-Site": "same-site" }), 403);
    assert.equal(await post(path, { Host: "rebound.example", "Sec-Fetch-Site": "same-origin" }), 403);
    assert.equal(await post(path, { Origin: probe.url }), 200);
  }
});

scratchTest("it listens off loopback only with a token and a secret", async (scratch) => {
  // In a network of its own that has only loopback, so that nothing is exposed whatever the service does.
  const within = await isolate(scratch, await mockModel());
  for (const given of [{}, { HOOKPROBE_TOKEN: TOKEN }, { HOOKPROBE_EVENT_SECRET: SECRET }]) {
    const env = { HOOKPROBE_HOST: "0.0.0.0", HOOKPROBE_RUNTIME: "replay", ...given };
    const { code, stderr } = await scratch.start([...within, KERYX, "probe", "serve"], { env }).done;
    assert.deepEqual([code, stderr.includes("unprotected-address")], [1, true], stderr);
  }
  const probe = await startProbe(scratch, { HOST: "0.0.0.0" }, { within });
  assert.equal((await probe.get("/healthz")).status, "ok");
}, { needs: ["network namespaces"] });

scratchTest("a typo, a bad script and a second service stop the start by name", async (scratch) => {
  const serve = (reason, env) =>
    scratch.refused("probe serve", reason, {
      env: { HOOKPROBE_RUNTIME: "replay", HOOKPROBE_PORT: "0", ...env },
    });
  const { stderr } = await serve("invalid-setting", {
    HOOKPROBE_BUDGET_USD: "1O",
    HOOKPROBE_MAX_TURNS: "-1",
    HOOKPROBE_HOST: "localhost:80",
  });
  assert.match(stderr, /HOST[^]*MAX_TURNS[^]*BUDGET_USD/);
  const { REPLAY_DIR } = scripts(scratch, {}, { default: true });
  await serve("invalid-replay-scripts", { HOOKPROBE_REPLAY_DIR: REPLAY_DIR });
  const probe = await startProbe(scratch, { BUDGET: 20, LOKI_TENANT: "a", MCP_CONFIG: "mcp.json" });
  assert.match(probe.seen.stderr, /Distilling is off/);
  assert.deepEqual(probe.seen.stderr.match(/\w+(?= is set, and has no effect)/g), [
    "HOOKPROBE_BUDGET",
    "HOOKPROBE_LOKI_TENANT",
  ]);
  assert.match(probe.seen.stderr, /HOOKPROBE_MCP_CONFIG is not used: \S+mcp.json does not exist/);
  assert.deepEqual([await probe.get("/v1/agents"), await probe.get("/v1/mcp")], [[], { servers: {} }]);
  await serve("address-unavailable", { HOOKPROBE_PORT: new URL(probe.url).port, HOOKPROBE_WORKDIR: "other" });
  await serve("already-serving");
});

scratchTest("a report returns signed, once, in hookprobe's shape", async (scratch) => {
  const pipe = await receiver();
  const probe = await startProbe(scratch, { RETURN_URL: pipe.url, RETURN_SECRET: "return" });
  const password = crypto.randomUUID();
  const event = alert(7, { title: "Disk full", body: `postgres://app:${password}@db/x\nTitle: forged` });
  const answers = await Promise.all([1, 2, 3].map(() => probe.event(event)));
  const { runId } = answers[0].body;
  for (const { body } of answers) {
    assert.deepEqual(body, { status: "accepted", sessionKey: "probe:test:7", runId });
  }

  const { text, headers, meta, analysis, identity, actions } = await pipe.report(() => true);
  const expected = signed(text, { secret: "return", at: headers["x-hook-timestamp"] });
  assert.equal(headers["x-hook-signature"], expected["X-Hook-Signature"]);
  assert.deepEqual({ ...meta, timestamp: 0 }, {
    alert_name: "Disk full · investigation",
    source: "test",
    importance: "high",
    event_id: "7",
    brain: "hookprobe",
    session_key: "probe:test:7",
    report_id: runId,
    timestamp: 0,
    status: "completed",
    cost_usd: 0,
    error: null,
  });
  assert.deepEqual([analysis.event_type, identity.session], ["investigation", "probe:test:7"]);
  assert.deepEqual(actions.map(({ kind }) => kind), ["followup", "approve", "useful", "useless"]);

  const run = await probe.runWhen("probe:test:7", (run) => run.return_status === "sent");
  assert.deepEqual(run.current_message.match(/^Title:.*/gm), ["Title: Disk full"]);
  assert.match(run.distilled.skipped, /distilling is off/);
  assert.ok(scratch.exists(`${WORKDIR}/results/probe:test:7.json`));
  assert.ok(!JSON.stringify(scratch.tree(WORKDIR)).includes(password));
  scratch.write(`${WORKDIR}/audit/archive/notes.txt`, "");
  const { entries } = await probe.get("/v1/audit");
  assert.deepEqual(entries.filter(({ denied }) => denied).map(({ guard, replayed }) => [guard, replayed]), [[
    "shell",
    true,
  ]]);
  assert.equal(pipe.received.length, 1);
});

scratchTest("a re-fire joins the run, and its redelivery pays for nothing", async (scratch) => {
  const probe = await startProbe(scratch, scripts(scratch, {}, SLOW));
  const first = (await probe.event(alert("s1", { title: "slow" }))).body;
  assert.deepEqual((await probe.event(alert("s2", { title: "slow" }))).body, {
    ...first,
    status: "coalesced",
    state: "investigating",
  });

  const { session_key } = await probe.investigate(alert("q1", { title: "quick" }));
  for (const _ of ["re-fire", "redelivery"]) {
    const { body } = await probe.event(alert("q2", { title: "quick" }));
    assert.deepEqual([body.status, body.sessionKey], ["coalesced", session_key]);
    assert.deepEqual((await probe.runWhen(session_key)).turns.map(({ kind }) => kind), ["alert", "refire"]);
  }
});

scratchTest("a full queue answers 503, but still knows its own events", async (scratch) => {
  const probe = await startProbe(scratch, { ...scripts(scratch, SLOW), MAX_QUEUE: 2, MAX_CONCURRENT: 1 });
  const codes = [];
  for (const id of ["a", "b", "c", "b"]) codes.push((await probe.event(alert(id))).code);
  assert.deepEqual(codes, [200, 200, 503, 200]);
  const { active_runs, running_turns, queued_turns } = await probe.get("/healthz");
  assert.deepEqual([active_runs, running_turns, queued_turns], [2, 1, 1]);
});

scratchTest("an operator starts, follows, continues and stops a run", async (scratch) => {
  const probe = await startProbe(scratch, scripts(scratch, { follow_up: "Still well." }, SLOW));
  const start = (sessionKey, message) =>
    probe.api("POST", "/hooks/agent", { sessionKey, message, timeoutSeconds: 0 });
  const at = (key, verb) => `/sessions/${encodeURIComponent(key)}/${verb}`;
  assert.equal((await start("a", " ")).code, 400);
  assert.equal((await probe.api("GET", at("none", "final"))).code, 404);

  // Keys that hookprobe would store in one file, and one that names a path.
  const keys = ["ops/1", "ops_1", "../../ops 100%"];
  for (const key of keys) assert.deepEqual(await start(key, key), await start(key, "again"));
  for (const key of keys) assert.equal((await probe.runWhen(key)).turns[0].message, key);
  assert.equal(Object.keys(scratch.tree(`${WORKDIR}/results`)).length, 3);
  assert.equal((await probe.api("POST", at("ops/1", "stop"))).code, 409);
  assert.equal((await probe.api("POST", at("ops/1", "continue"), { message: "Sure?" })).code, 200);
  await probe.runWhen("ops/1");
  assert.deepEqual(await probe.get(at("ops/1", "final")), {
    isFinal: true,
    text: "Still well.",
    messageCount: 1,
  });

  await start("s", "Look into this.\nTitle: Slow");
  await probe.runWhen("s", ({ events }) => events.length > 0);
  const stream = await fetch(`${probe.url}/v1/runs/s/stream`, {
    headers: { Authorization: `Bearer ${TOKEN}` },
  });
  assert.deepEqual(await probe.api("GET", at("s", "final")), { code: 202, body: { isProcessing: true } });
  assert.equal((await probe.api("POST", at("s", "continue"), { message: "Hm?" })).code, 409);
  assert.deepEqual((await probe.api("POST", at("s", "stop"))).body, { status: "stopping", sessionKey: "s" });
  const lines = (await stream.text()).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([lines[0].type, lines.at(-1).type, lines.at(-1).status], ["snapshot", "done", "failed"]);
  assert.deepEqual((await probe.get("/v1/runs?limit=2")).map((run) => run.session_key), ["s", keys[2]]);
});

scratchTest("a refused notification is logged with its cause, once", async (scratch) => {
  const probe = await startProbe(scratch);
  for (const _ of [1, 2]) await probe.send("POST", "/hooks/alertmanager", "{}");
  await probe.api("POST", "/hooks/alertmanager", {
    alerts: Array(30_000).fill({ labels: { alertname: "Many of these" } }),
  });
  await probe.end("SIGTERM");
  assert.deepEqual(probe.seen.stderr.match(/(?<=was refused: ).*/g), [
    "The bearer token is missing or wrong. Send `Authorization: Bearer <token>`.",
    "The body is over 1048576 bytes. Set max_alerts in its webhook_configs.",
  ]);
});

import assert from "node:assert/strict";
import fs from "node:fs";
import { alert, receiver, scripts, SLOW, startProbe, WORKDIR } from "../../support/probe.js";
import { withNeeds } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";

const working = ({ events }) => events.length > 0;

scratchTest("a timed-out, a stopped and a never-started run each report themselves", async (scratch) => {
  const pipe = await receiver();
  const settings = { ...scripts(scratch, SLOW), RETURN_URL: pipe.url, MAX_CONCURRENT: 1 };
  let probe = await startProbe(scratch, settings);
  for (const id of ["stopped", "queued", "shutdown"]) await probe.event(alert(id));
  await probe.runWhen("probe:test:stopped", working);
  for (const id of ["queued", "stopped"]) await probe.api("POST", `/sessions/probe:test:${id}/stop`);
  await probe.runWhen("probe:test:shutdown", working);
  assert.equal(await probe.end("SIGTERM"), 0);
  probe = await startProbe(scratch, { ...settings, DEFAULT_TIMEOUT_SECONDS: 1 });
  await probe.event(alert("late"));

  const errors = {
    stopped: /an operator/,
    queued: /an operator/,
    shutdown: /shutdown/,
    late: /timed out after 1 s/,
  };
  for (const [id, error] of Object.entries(errors)) {
    const { meta, report, actions } = await pipe.report(({ meta }) => meta.event_id === id);
    assert.equal(meta.status, "failed");
    assert.match(meta.error, error);
    assert.equal(JSON.parse(report.text).root_cause.status, "unknown");
    assert.deepEqual(actions.map(({ kind }) => kind), [
      ...id === "queued" ? [] : ["followup"],
      "useful",
      "useless",
    ]);
  }
});

scratchTest("after kill -9 the orphan is reported unpriced, and the queue goes on", async (scratch) => {
  const pipe = await receiver();
  const settings = { ...scripts(scratch, {}, SLOW), RETURN_URL: pipe.url, MAX_CONCURRENT: 1 };
  let probe = await startProbe(scratch, settings);
  await probe.event(alert("slow"));
  const queued = (await probe.event(alert("next"))).body;
  await probe.runWhen("probe:test:slow", working);
  await probe.end();
  fs.appendFileSync(scratch.path(`${WORKDIR}/ledger.jsonl`), '{"schemaVersion":1,"job":{"run_');

  probe = await startProbe(scratch, settings);
  const orphan = await pipe.report(({ meta }) => meta.event_id === "slow");
  assert.deepEqual([orphan.meta.error, orphan.meta.cost_usd], [
    "interrupted by a restart of the service",
    null,
  ]);
  const next = await pipe.report(({ meta }) => meta.event_id === "next");
  assert.deepEqual([next.meta.status, next.meta.report_id], ["completed", queued.runId]);
  assert.equal((await probe.get("/v1/budget")).unpriced_turns, 1);
});

scratchTest("a report that is not taken raises one alarm, and outlives a restart", async (scratch) => {
  const [pipe, pager] = [await receiver(), await receiver()];
  pipe.status = 502;
  const settings = { RETURN_URL: pipe.url, ALARM_URL: pager.url };
  let probe = await startProbe(scratch, settings);
  for (const id of ["a", "b"]) await probe.event(alert(id));
  assert.match((await pager.report(() => true)).text, /cannot deliver.*HTTP 502/);
  await until(() => pipe.received.length >= 6);
  assert.equal((await probe.run("probe:test:a")).return_status, "failed: HTTP 502");
  assert.equal((await probe.get("/healthz")).return_failures, 2);
  await probe.end("SIGTERM");
  assert.equal(pager.received.length, 1);

  pipe.status = 200;
  probe = await startProbe(scratch, settings);
  await probe.runWhen("probe:test:a", (run) => run.return_status === "sent");
  const copies = pipe.received.filter(({ meta }) => meta.event_id === "a");
  assert.equal(new Set(copies.map(({ text }) => text)).size, 1);
  await until(() => fs.readdirSync(scratch.path(`${WORKDIR}/outbox`)).length === 0);
});

scratchTest(
  "the budget gates only alerts, reports its refusals and survives a restart",
  async (scratch, t) => {
    const pipe = await receiver();
    const settings = {
      ...scripts(scratch, { cost_usd: 0.1 }),
      RETURN_URL: pipe.url,
      BUDGET_USD: 0.3,
      MAX_CONCURRENT: 1,
    };
    let probe = await startProbe(scratch, settings);
    // All at once: those still queued when the money runs out must not be paid for.
    const ids = ["a", "b", "c", "d", "e", "f"];
    await Promise.all(ids.map((id) => probe.event(alert(id))));
    const runs = await Promise.all(ids.map((id) => probe.runWhen(`probe:test:${id}`)));
    const funded = runs.filter(({ status }) => status === "completed");
    assert.equal(funded.length, 3);
    await probe.end();

    probe = await startProbe(scratch, settings);
    const { event_id, title } = funded[0].meta;
    assert.equal((await probe.event(alert(event_id))).body.status, "accepted");
    const refire = (await probe.event(alert("again", { title }))).body;
    assert.deepEqual([refire.status, refire.reason], ["refused", "budget exhausted"]);
    const { meta, report } = await pipe.report(({ meta }) => meta.report_id === refire.runId);
    assert.match(report.summary, /^Budget breaker open/);
    assert.deepEqual([meta.cost_usd, JSON.parse(report.text).root_cause.status], [0, "not_investigated"]);

    await probe.api("POST", "/hooks/agent", { sessionKey: "mine", message: "Look" });
    await probe.api("POST", `/sessions/${funded[0].session_key}/continue`, { message: "Sure?" });
    for (const key of ["mine", funded[0].session_key]) {
      assert.equal(
        (await probe.runWhen(key)).status,
        "completed",
      );
    }
    const { spent_usd, remaining_usd, exhausted, investigations } = await probe.get("/v1/budget");
    assert.deepEqual([spent_usd, remaining_usd, exhausted, investigations], [0.5, 0, true, 4]);

    const metrics = await (await fetch(`${probe.url}/metrics`)).text();
    assert.match(metrics, /^hookprobe_window_spend_usd 0.5$[^]*^hookprobe_budget_exhausted 1$/m);
    await t.step(withNeeds(["promtool"], {
      name: "Prometheus accepts the metrics",
      async fn() {
        const checked = await scratch.start(["promtool", "check", "metrics"], { stdin: metrics }).done;
        assert.equal(checked.code, 0, checked.stderr);
      },
    }));
  },
);

scratchTest("a folder that hookprobe filled opens, and retention drops only what is old", async (scratch) => {
  const now = Date.now() / 1000;
  const record = (id, age, fields) => ({
    session_key: `probe:test:${id}`,
    run_id: "0123456789ab",
    status: "completed",
    text: "It was the cron job.",
    created_at: now - age,
    finished_at: now - age,
    origin: "relay",
    meta: { title: "Backup late", level: "high", source: "test", event_id: id },
    turns: [{ text: "It was the cron job.", cost_usd: 2, finished_at: now - age, usage: null }],
    theirs: "kept",
    ...fields,
  });
  scratch.write(`${WORKDIR}/results/probe:test:old.json`, record("old", 40 * 86_400));
  scratch.write(`${WORKDIR}/results/probe:test:a_b.json`, record("a b", 101 * 60));
  scratch.write(
    `${WORKDIR}/results/probe:test:cut.json`,
    record("cut", 60, { status: "running", finished_at: null, turns: [] }),
  );
  scratch.write(`${WORKDIR}/results/broken.json`, "{");
  const probe = await startProbe(scratch, { RETENTION_DAYS: 30 });

  assert.match((await probe.runWhen("probe:test:cut")).error, /restart/);
  assert.equal((await probe.get("/v1/budget")).spent_usd, 2);
  assert.equal((await probe.event(alert("a b"))).body.runId, "0123456789ab");
  await probe.api("POST", "/v1/runs/probe:test:a%20b/ruling", { ruling: "useful" });
  assert.equal(JSON.parse(scratch.read(`${WORKDIR}/results/probe:test:a_b.json`)).theirs, "kept");
  const { current_message } = await probe.investigate(alert("new", { title: "Backup late" }));
  assert.match(
    current_message,
    /results\/probe:test:a_b.json \(10\d minutes ago, ruled useful\): It was the cron job.\nSay in the report how the last verdict held/,
  );
  assert.deepEqual(
    ["probe:test:old.json", "broken.json"].map((name) => scratch.exists(`${WORKDIR}/results/${name}`)),
    [false, true],
  );
});

import assert from "node:assert/strict";
import fs from "node:fs";
import { alert, WORKDIR } from "../support/probe.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";
import { until } from "../support/wait.js";

const costing = (costUsd) => () => Promise.resolve({ text: "Fine.", costUsd, messageCount: 1 });

scratchTest("an alert without an id is investigated again once the window has passed", async (scratch) => {
  const { fire, clock, close } = await serviceOf(scratch, {});
  const event = { level: "high", title: "Disk full" };
  const first = await fire(event);
  assert.equal(first.sessionKey, "probe:unknown:Disk full");
  assert.deepEqual(await fire(event), first);
  assert.equal((await fire({ ...event, body: "Worse now" })).status, "coalesced");
  clock.ahead = 1900;
  const later = await fire(event);
  assert.deepEqual([later.status, later.sessionKey === first.sessionKey], ["accepted", false]);
  assert.deepEqual(await fire(event), later);
  await close();
});

scratchTest("events whose keys would spell the same are still different events", async (scratch) => {
  const { fire, close } = await serviceOf(scratch, {}, costing(0));
  const long = "x".repeat(200);
  const events = [
    alert("c", { source: "a:b" }),
    alert("b:c", { source: "a" }),
    alert(`${long}1`),
    alert(`${long}2`),
  ];
  const keys = [];
  for (const event of [...events, ...events]) keys.push((await fire(event)).sessionKey);
  assert.deepEqual([new Set(keys).size, keys.slice(4)], [4, keys.slice(0, 4)]);
  await close();
});

scratchTest("the breaker closes again when spend leaves the window", async (scratch) => {
  const env = { HOOKPROBE_BUDGET_USD: "1", HOOKPROBE_BUDGET_WINDOW_HOURS: "0.5" };
  const { fire, clock, close } = await serviceOf(scratch, env, costing(1));
  const statuses = [];
  for (clock.ahead of [0, 1000, 1900]) statuses.push((await fire(alert(`${clock.ahead}`))).status);
  assert.deepEqual(statuses, ["accepted", "refused", "accepted"]);
  await close();
});

scratchTest("a runtime that throws leaves a failed run with no price", async (scratch) => {
  const { fire, runs, budget, close } = await serviceOf(
    scratch,
    {},
    () => Promise.reject(new Error("No route")),
  );
  const { status, error, cost_usd } = runs.get((await fire(alert("a"))).sessionKey);
  assert.deepEqual([status, error, cost_usd, budget.report().unpriced_turns], [
    "failed",
    "No route",
    null,
    1,
  ]);
  await close();
});

scratchTest(
  "an event that cannot be written is not acknowledged, and its redelivery is the same run",
  async (scratch) => {
    const { intake, fire, probe, runs, close } = await serviceOf(scratch, {}, costing(0));
    await runs.ledger.flush();
    const ledger = scratch.path(`${WORKDIR}/ledger.jsonl`);
    probe.system.remove(ledger);
    probe.system.mkdir(ledger);
    for (const _ of ["first", "again"]) {
      await assert.rejects(intake.event(alert("a")), {
        reason: "not-recorded",
      });
    }
    probe.system.remove(ledger);
    assert.equal((await fire(alert("a"))).status, "accepted");
    await close();
    const next = await serviceOf(scratch, {}, costing(0));
    assert.deepEqual([...next.runs.ledger.runs.values()].map(({ turns }) => turns.length), [1]);
    await next.close();
  },
);

scratchTest("the ledger is rewritten as it grows, and says the same after a restart", async (scratch) => {
  const { intake, runs, close } = await serviceOf(scratch, { HOOKPROBE_MAX_CONCURRENT: "8" }, costing(0));
  const body = "word ".repeat(800);
  for (let n = 0; n < 150; n++) {
    await Promise.all(
      ["a", "b"].map((id) => intake.event(alert(id + n, { body, fields: body, title: `T${n}` }))),
    );
    if (n % 25 === 24) await until(() => runs.ledger.jobs.size === 0);
  }
  await close();
  assert.ok(scratch.read(`${WORKDIR}/ledger.jsonl`).split(body.trim()).length < 300);
  const next = await serviceOf(scratch, {}, costing(0));
  const state = ({ runs, receipts }) => JSON.parse(JSON.stringify([[...runs], [...receipts]]));
  assert.deepEqual(state(next.runs.ledger), state(runs.ledger));
  assert.deepEqual([runs.ledger.runs.size, runs.ledger.receipts.size], [150, 150]);
  await next.close();
});

scratchTest("sessions expire after a week, though runs are kept for ever", async (scratch) => {
  const entries = (id) => [`claude/projects/p/${id}`, `claude/projects/p/${id}.jsonl`, `builtin/${id}.json`];
  const files = (id) =>
    entries(id).map((entry) => entry.includes(".") ? entry : `${entry}/tool-results/1.txt`);
  for (const [id, days] of [["old", 8], ["new", 6]]) {
    for (const file of files(id)) scratch.write(`${WORKDIR}/engine/${file}`, "");
    const then = Date.now() / 1000 - days * 86_400;
    for (const entry of entries(id)) fs.utimesSync(scratch.path(`${WORKDIR}/engine/${entry}`), then, then);
  }
  await (await serviceOf(scratch, {})).close();
  assert.deepEqual(Object.keys(scratch.tree(`${WORKDIR}/engine`)), files("new").sort());
});

scratchTest("a re-fire whose case file was lost gets the whole brief", async (scratch) => {
  const { fire, runs, close } = await serviceOf(scratch, {});
  const { sessionKey } = await fire(alert("a", { title: "Backup late" }));
  scratch.write(runs.recordPath(sessionKey), "{");
  await fire(alert("b", { title: "Backup late" }));
  assert.match(runs.get(sessionKey).current_message, /^Investigate this alert/);
  await close();
});

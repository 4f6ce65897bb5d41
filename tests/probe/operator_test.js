// What an operator can find and undo, with the service in this process.
import assert from "node:assert/strict";
import { higherLevel } from "../../src/probe/runs/levels.ts";
import { searchRuns } from "../../src/probe/runs/search.ts";
import { alert, proposing, WORKDIR } from "../support/probe.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";
import { until } from "../support/wait.js";

const reporting = (text, costUsd = 0) => (turn) => {
  turn.sessionStarted("session");
  return Promise.resolve({ text, costUsd, messageCount: 1 });
};
const search = async ({ runs }, words) =>
  (await searchRuns(runs, words, () => "")).map((run) => run.event_id);

/** Edits a stored file as something other than the service would. */
function rewrite(scratch, path, change) {
  scratch.write(`${WORKDIR}/${path}`, change(JSON.parse(scratch.read(`${WORKDIR}/${path}`))));
}

for (
  const [earlier, later, want] of [
    ["high", "critical", "critical"],
    ["critical", "warning", "critical"],
    ["p3", "p1", "p1"],
    ["sev1", "sev2", "sev1"],
    ["amber", "red", "red"],
  ]
) Deno.test(`${earlier} and then ${later} is ${want}`, () => assert.equal(higherLevel(earlier, later), want));

scratchTest("a reopened fix waits for an approval, and runs once", async (scratch) => {
  scratch.write("allow", "true");
  const env = { HOOKPROBE_REMEDIATION_ALLOWLIST: scratch.path("allow") };
  const { fire, remediations, clock, close } = await serviceOf(scratch, env, reporting(proposing("true")));
  const propose = async (name) => (await fire(alert(name)), remediations.list()[0].id);
  const refused = (action) => assert.throws(action, { reason: "proposal-decided" });
  const approval = { by: "test", note: "" };

  const id = await propose("1");
  refused(() => remediations.reopen(id));
  remediations.reject(id, "");
  const rejected = scratch.read(`${WORKDIR}/remediation/${id}.json`);
  refused(() => remediations.approve(id, approval));
  remediations.reopen(id);
  assert.deepEqual([remediations.get(id).status, remediations.get(id).results], ["proposed", []]);
  remediations.approve(id, approval);
  for (const verb of ["reopen", "reject"]) refused(() => remediations[verb](id, ""));
  await until(() => remediations.get(id).executed_at);
  refused(() => remediations.reopen(id));
  // As a checkout or a restored backup would.
  scratch.write(`${WORKDIR}/remediation/${id}.json`, rejected);
  refused(() => remediations.reopen(id));

  clock.ahead = 1;
  const altered = await propose("2");
  remediations.reject(altered, "");
  rewrite(scratch, `remediation/${altered}.json`, (fix) => ({ ...fix, steps: [{ command: "reboot" }] }));
  refused(() => remediations.reopen(altered));

  clock.ahead = 2;
  const old = await propose("3");
  remediations.reject(old, "");
  clock.ahead = 90_000;
  refused(() => remediations.reopen(old));
  await close();
});

scratchTest(
  "an alert that joins a working run raises its level and is found, also after a restart",
  async (scratch) => {
    const held = Promise.withResolvers();
    const service = await serviceOf(scratch, {}, (turn) => held.promise.then(() => reporting("Fine.")(turn)));
    const lag = (id, level, host) => alert(id, { title: "Lag", level, fields: { host } });
    const { sessionKey } = await service.intake.event(lag("1", "high", "pg-1"));
    assert.equal((await service.intake.event(lag("2", "critical", "pg-2"))).state, "investigating");
    assert.deepEqual(await search(service, "pg-1 critical"), ["1"]);
    held.resolve();
    await until(() => service.runs.ledger.jobs.size === 0);
    await service.fire(lag("3", "high", "pg-3"));
    await service.close();

    const again = await serviceOf(scratch, {});
    assert.equal(JSON.parse(scratch.read(again.runs.recordPath(sessionKey))).meta.level, "critical");
    assert.ok(again.runs.ledger.runs.get(sessionKey).refired_at);
    assert.deepEqual(await search(again, "critical HOST=pg-1 pg-2 pg-3"), ["1"]);
    assert.deepEqual(await search(again, "pg-4"), []);
    await again.close();
  },
);

scratchTest(
  "runs that were stored without their alert are found, and can be investigated",
  async (scratch) => {
    const env = { HOOKPROBE_BUDGET_USD: "1" };
    const first = await serviceOf(scratch, env, reporting("Fine.", 1));
    const keys = [];
    for (const id of ["paid", "refused"]) {
      keys.push(
        (await first.fire(alert(id, { fields: { host: "pg-2" } }))).sessionKey,
      );
    }
    await first.close();
    for (const key of keys) {
      const path = first.runs.recordPath(key).split(`${WORKDIR}/`)[1];
      rewrite(scratch, path, (run) => ({ ...run, turns: run.turns.map(({ alert: _, ...turn }) => turn) }));
    }

    const service = await serviceOf(scratch, env, reporting("Looked anyway.", 1));
    assert.deepEqual([await search(service, "pg-2"), await search(service, "markdown")], [["paid"], []]);
    await assert.rejects(service.intake.retry(keys[0], "test"), { reason: "run-not-failed" });
    await service.intake.retry(keys[1], "test");
    await until(() => service.runs.ledger.jobs.size === 0);
    assert.match(
      service.runs.get(keys[1]).turns[1].message,
      /^Investigate this alert[^]*Title: Alert refused/,
    );
    assert.equal(service.runs.get(keys[1]).text, "Looked anyway.");
    await assert.rejects(service.intake.retry(keys[1], "test"), { reason: "run-not-failed" });
    await service.close();
  },
);

scratchTest("the budget names the moment at which alerts are investigated again", async (scratch) => {
  const env = { HOOKPROBE_BUDGET_USD: "1", HOOKPROBE_BUDGET_WINDOW_HOURS: "1" };
  const { fire, intake, runs, budget, probe, clock, close } = await serviceOf(
    scratch,
    env,
    reporting("Ok.", 0.6),
  );
  for (clock.ahead of [0, 600]) await fire(alert(`${clock.ahead}`));
  clock.ahead = 1200;
  await intake.task({ message: "Look" });
  await until(() => runs.ledger.jobs.size === 0);
  const { resumes_at } = budget.report();
  assert.equal(resumes_at, runs.get("probe:test:600").finished_at + 3600);
  clock.ahead += resumes_at - probe.now() + 1;
  assert.deepEqual([budget.exhausted(), budget.report().resumes_at], [false, undefined]);
  await close();
});

scratchTest(
  "a failed task is tried again in a new session, and a failed follow-up in its own",
  async (scratch) => {
    const seen = [];
    const { intake, runs, close } = await serviceOf(scratch, {}, (turn) => {
      seen.push([
        turn.prompt.split("\n").at(-1),
        turn.prompt.includes("earlier session") || Boolean(turn.resume),
      ]);
      turn.sessionStarted("session");
      return seen.length % 2 ? Promise.reject(new Error("overloaded")) : reporting("Fine.")(turn);
    });
    const steps = [
      () => intake.task({ message: "Look" }, "key"),
      () => intake.retry("key", "test"),
      () => intake.followUp("key", { message: "Why?" }),
      () => intake.retry("key", "test"),
    ];
    for (const step of steps) {
      await step();
      await until(() => runs.ledger.jobs.size === 0);
    }
    assert.deepEqual(seen, [["Look", false], ["Look", false], ["Why?", true], ["Why?", true]]);
    assert.deepEqual(runs.get("key").turns.map(({ failure }) => failure), [
      "crashed",
      undefined,
      "crashed",
      undefined,
    ]);
    await close();
  },
);

import assert from "node:assert/strict";
import { alert, WORKDIR } from "../support/probe.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";

const FILE = `${WORKDIR}/skipped.json`;
const logged = ({ log }) => log.filter((line) => /skipped/i.test(line));

scratchTest("the setting that a skipped alert's hint names gets it a run", async (scratch) => {
  for (const [id, level] of ["PAGE", undefined, "very high", "a,b", "x;id"].entries()) {
    const before = await serviceOf(scratch, {});
    assert.equal((await before.fire(alert(id, { level }))).status, "skipped");
    const [{ hint }] = before.skipped.list();
    assert.ok(logged(before)[0].endsWith(hint));
    assert.doesNotMatch(hint, /;/);
    await before.close();

    const after = await serviceOf(scratch, Object.fromEntries([/HOOKPROBE_\S+/.exec(hint)[0].split("=")]));
    assert.match(after.skipped.list()[0].hint, /now investigated/);
    assert.equal((await after.fire(alert(id, { level }))).status, "accepted");
    assert.equal((await after.fire(alert(`${id}-high`))).status, "accepted");
    await after.close();
  }
});

scratchTest("a storm of skipped alerts is counted whole, and fills neither disk nor log", async (scratch) => {
  const service = await serviceOf(scratch, {});
  const watchdog = () => service.fire({ level: "none", title: "Watchdog" });
  for (let id = 0; id < 300; id++) {
    await watchdog();
    await service.fire(alert(id, { level: "info", title: `${id} ${"long ".repeat(200)}`, body: "BODY" }));
  }
  const listed = service.skipped.list();
  assert.deepEqual([service.skipped.total, listed.length, listed[1].count], [600, 100, 300]);
  assert.match(listed[0].title, /^299 /);
  assert.equal(logged(service).length, 21);
  service.clock.ahead = 3600;
  await watchdog();
  assert.equal(logged(service).filter((line) => line.includes("Watchdog")).length, 2);
  await service.close();
  assert.ok(scratch.read(FILE).length < 60_000 && !scratch.read(FILE).includes("BODY"));
});

scratchTest("a skipped alert leaves no secret, and goes with retention", async (scratch) => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const first = await serviceOf(scratch, {});
  await first.fire({ source: secret, title: secret, level: secret });
  await first.close();
  assert.doesNotMatch(scratch.read(FILE) + first.log, /a1B2/i);

  const record = JSON.parse(scratch.read(FILE));
  record.alerts.unshift({ ...record.alerts[0], title: "Old", last_at: 1 });
  scratch.write(FILE, { ...record, later: true });
  await (await serviceOf(scratch, { HOOKPROBE_RETENTION_DAYS: "30" })).close();
  assert.deepEqual(JSON.parse(scratch.read(FILE)), {
    ...record,
    alerts: record.alerts.slice(1),
    later: true,
  });
});

scratchTest("a damaged list of skipped alerts is named and kept, and stops no alert", async (scratch) => {
  scratch.write(FILE, "{ torn");
  const service = await serviceOf(scratch, {});
  await service.fire(alert("a", { level: "page" }));
  assert.equal((await service.fire(alert("b"))).status, "accepted");
  assert.equal(service.skipped.list().length, 1);
  await service.close();
  assert.match(service.log[0], /skipped.json cannot be read/);
  assert.equal(scratch.read(FILE), "{ torn");
});

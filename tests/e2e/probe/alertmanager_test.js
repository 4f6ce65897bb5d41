import assert from "node:assert/strict";
import { receiver, startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";

/** Debian's Alertmanager on loopback, with clustering off, repeating its notifications all the time. */
async function startAlertmanager(scratch, url, credentials) {
  scratch.write("alertmanager.yml", {
    route: {
      receiver: "probe",
      group_by: ["alertname", "cluster"],
      group_wait: "1s",
      group_interval: "200ms",
      repeat_interval: "200ms",
    },
    receivers: [{
      name: "probe",
      webhook_configs: [{ url, http_config: { authorization: { credentials } } }],
    }],
  });
  const free = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const address = `127.0.0.1:${free.addr.port}`;
  free.close();
  const flags = ["--config.file=alertmanager.yml", "--storage.path=am", "--cluster.listen-address="];
  const { seen } = scratch.start(["prometheus-alertmanager", ...flags, `--web.listen-address=${address}`]);
  const text = (path, init) =>
    fetch(`http://${address}${path}`, init).then((response) => response.text(), () => "");
  await until(() => text("/-/ready"), () => seen.stderr);
  const counter = async (name) =>
    Number(
      new RegExp(`^alertmanager_${name}_total{integration="webhook"} (\\d+)`, "m").exec(
        await text("/metrics"),
      )[1],
    );
  const headers = { "Content-Type": "application/json" };
  return {
    counter,
    fire: (alerts) => text("/api/v2/alerts", { method: "POST", headers, body: JSON.stringify(alerts) }),
  };
}

scratchTest(
  "the real Alertmanager needs no pipe: a group is one run, and repeats cost nothing",
  async (scratch) => {
    const pipe = await receiver();
    const token = crypto.randomUUID();
    const probe = await startProbe(scratch, {
      ALERTMANAGER_TOKEN: token,
      RETURN_URL: pipe.url,
      AUTO_DISTILL_MAX: 5,
    });
    const alertmanager = await startAlertmanager(scratch, `${probe.url}/hooks/alertmanager`, token);
    const disk = (instance) => ({
      labels: { alertname: "DiskFull", severity: "critical", cluster: "eu", instance },
      annotations: { summary: `/var is at 94% on ${instance}` },
    });
    await alertmanager.fire([disk("db-1"), disk("db-2"), {
      labels: { alertname: "Watchdog", severity: "none" },
    }]);

    const { meta } = await pipe.report(() => true);
    assert.deepEqual([meta.alert_name, meta.source, meta.importance], [
      "DiskFull (cluster=eu) · investigation",
      "alertmanager",
      "critical",
    ]);
    const { current_message, distilled } = await probe.run(meta.session_key);
    assert.match(current_message, /94% on db-1[^]*also firing \(1\):\n +- instance=db-2/);
    assert.deepEqual(distilled, { installed: "diskfull" });

    await alertmanager.fire([{ ...disk("db-1"), endsAt: new Date().toISOString() }]);
    const sent = await alertmanager.counter("notifications");
    await until(async () => await alertmanager.counter("notifications") >= sent + 3);
    assert.deepEqual((await probe.get("/v1/runs")).map(({ turn_count }) => turn_count), [1]);

    await alertmanager.fire([disk("db-3")]);
    await probe.runWhen(meta.session_key, ({ turns }) => turns.length === 2);
    assert.equal(await alertmanager.counter("notifications_failed"), 0);
    assert.equal(
      (await probe.send("GET", "/v1/runs", undefined, { Authorization: `Bearer ${token}` })).code,
      401,
    );
  },
  { needs: ["prometheus-alertmanager"] },
);

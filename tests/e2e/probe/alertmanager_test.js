import assert from "node:assert/strict";
import { LIVE_RUNTIMES, startLiveProbe } from "../../support/live_probe.js";
import { mockSource, PASSWORD, startAlertmanager, startPrometheus } from "../../support/monitoring.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { mockSlack } from "../../support/slack.js";
import { until } from "../../support/wait.js";

const disk = (instance) => `disk_used_percent{cluster="eu",instance="${instance}"}`;
const ENCODED = encodeURIComponent(PASSWORD);
const LOKI_TOKEN = "a-token-of-loki";
const SECRETS = [LOKI_TOKEN, PASSWORD, ENCODED, btoa(`probe:${PASSWORD}`)];

/** Each call, and what the model must be told of it. */
const CALLS = [
  ["prometheus_query", { query: disk("db-1"), range: "1h" }, /last 94, min 54 at \S+, max 9\d at/],
  [
    "prometheus_query",
    { query: "sort(disk_used_percent)" },
    /3 series at \S+, min 20, max 94\.\n20 disk_used/,
  ],
  ["prometheus_query", { query: "sum(" }, /Prometheus answered 400: .*parse error.*Correct the query/],
  ["prometheus_labels", { label: "__name__", contains: "DISK" }, /1 found\.\ndisk_used_percent/],
  [
    "prometheus_rules",
    { contains: "disk" },
    /DiskFull{severity="critical"}, alerting, firing\n +disk_used_percent > 90/,
  ],
  ["prometheus_targets", {}, /0 of 0 targets not up/],
  [
    "alertmanager_alerts",
    { filter: ['cluster="eu"'] },
    /2 alerts: 2 DiskFull\.\nactive since .*\n +\/var is at 9/,
  ],
  ["alertmanager_silences", {}, /active \S+ to \S+ {instance=~"web-\.\*"}\n +ops: Planned upgrade/],
  ["bash", { command: "printenv" }, /PATH=/],
  ["bash", { command: "cat ../settings.env" }, /URL=http:\/\/\[redacted:secret\]127/],
  ["bash", { command: "cat ../settings.env absent # it fails" }, /absent: No such file.*\n\[Exit code 1\]/],
  ["bash", { command: "curl -s --upload-file absent" }, /Allowed: curl for GET/],
  ["loki_query", { query: '{app="db"}' }, /1 line, newest first\.\n.*\n\S+ sent Bearer \[redacted:secret\]/],
];

scratchTest(
  "a rule that the real Prometheus fires is investigated by both live runtimes, and reaches Slack",
  async (scratch) => {
    const [alertmanager, elsewhere] = [await startAlertmanager(scratch), await mockSource()];
    const prometheus = await startPrometheus(scratch, {
      history: {
        [disk("db-1")]: (minute) => 54 + minute,
        [disk("db-2")]: () => 91,
        [disk("db-3")]: () => 20,
      },
      rules: [{ alert: "Watchdog", expr: "vector(1)", labels: { severity: "none" } }, {
        alert: "DiskFull",
        expr: "disk_used_percent > 90",
        labels: { severity: "critical" },
        annotations: { summary: "/var is at {{ $value }}% on {{ $labels.instance }}" },
      }],
      alertmanager,
      externalUrl: elsewhere.url,
    });
    await alertmanager.post("/api/v2/silences", {
      matchers: [{ name: "instance", value: "web-.*", isRegex: true }],
      startsAt: new Date(),
      endsAt: new Date(Date.now() + 3_600_000),
      createdBy: "ops",
      comment: "Planned upgrade",
    });
    const result = [{
      stream: { app: "db" },
      values: [[`${Date.now()}000000`, `sent Bearer ${LOKI_TOKEN}`]],
    }];
    const loki = await mockSource(() => ({ status: "success", data: { resultType: "streams", result } }));
    const token = crypto.randomUUID();
    const address = `http://probe:${ENCODED}@127.0.0.1:${prometheus.port}/prom/`;
    scratch.write("../settings.env", `HOOKPROBE_PROMETHEUS_URL=${address}\n`);
    scratch.write("queries", "printenv");
    const services = await Promise.all(LIVE_RUNTIMES.map(async (runtime) => {
      const slack = await mockSlack();
      const settings = {
        ALERTMANAGER_TOKEN: token,
        PROMETHEUS_URL: address,
        ALERTMANAGER_URL: alertmanager.url,
        LOKI_URL: loki.url,
        LOKI_QUERY_TOKEN: LOKI_TOKEN,
        SLACK_WEBHOOK_URL: slack.url,
        PUBLIC_URL: "https://probe.example.com",
        QUERY_ALLOWLIST: "queries",
        AUTO_DISTILL_MAX: 5,
      };
      const reachable = [prometheus, alertmanager, loki, elsewhere, new URL(slack.url)];
      const report = "The disk of db-1 fills by 1% a minute.";
      return {
        runtime,
        slack,
        probe: await startLiveProbe(scratch, runtime, { calls: CALLS, report, settings, reachable }),
      };
    }));
    await alertmanager.deliverTo(services.map(({ probe }) => `${probe.url}/hooks/alertmanager`), token);

    const key = async (probe) => (await probe.get("/v1/runs"))[0].session_key;
    for (const { runtime, slack, probe } of services) {
      const { shown, links } = await slack.message();
      assert.match(shown, /fills by 1% a minute/, runtime);
      assert.match(shown, /DiskFull \(cluster=eu\)/);
      assert.deepEqual([links.length, slack.refused], [1, []]);
      for (const [, , expected] of CALLS) assert.match(probe.results(), expected);

      const { current_message, distilled, turns: [{ series, events }] } = await probe.runWhen(
        await key(probe),
      );
      assert.match(
        current_message,
        /^Investigate this alert\.\n\nExpression: disk_used_percent > 90\nRecent values: .*\n.*db-1"}\n +last 94, min 54/,
      );
      assert.match(current_message, /94% on db-1[^]*also firing \(1\):\n +- instance=db-2/);
      assert.deepEqual([series.threshold, series.total, series.lines.length, series.lines[0].values.at(-1)], [
        90,
        3,
        1,
        94,
      ]);
      const failed = events.filter(({ error, denied }) => error && !denied).map(({ detail }) => detail);
      assert.deepEqual(failed.sort(), ["cat ../settings.env absent # it fails", "sum("], runtime);
      assert.deepEqual(distilled, { installed: "diskfull" });
      const { entries } = await probe.get("/v1/audit");
      assert.equal(entries.length, CALLS.length);
      assert.ok(
        entries.some(({ tool, detail }) =>
          `${tool} ${detail}` === `prometheus_query ${disk("db-1")} range="1h"`
        ),
      );
      const kept = [probe.mock.received(), probe.seen.stderr, ...Object.values(scratch.tree(`../${runtime}`))]
        .join();
      assert.deepEqual(SECRETS.filter((secret) => kept.includes(secret)), [], runtime);
      const asAlertmanager = await probe.send("GET", "/v1/runs", undefined, {
        Authorization: `Bearer ${token}`,
      });
      assert.equal(asAlertmanager.code, 401);
    }
    assert.deepEqual(elsewhere.requests, []);

    const checked = await scratch.run("probe check", {
      env: {
        HOOKPROBE_RUNTIME: "replay",
        HOOKPROBE_PROMETHEUS_URL: address.replace("probe:", "nobody:"),
        HOOKPROBE_ALERTMANAGER_URL: alertmanager.url,
      },
    });
    assert.match(
      checked.stdout,
      /^✗ prometheus: .* 401: .*\n +Check the password[^]*^✓ alertmanager: answers queries\n- loki: not set/m,
    );

    // A group is one run, and its repeats cost nothing.
    const sent = await alertmanager.counter("notifications");
    await until(async () => await alertmanager.counter("notifications") >= sent + 6);
    for (const { probe } of services) {
      assert.deepEqual((await probe.get("/v1/runs")).map(({ turn_count }) => turn_count), [1]);
    }
    // This one has no link, so its rule is looked up by name.
    const labels = { alertname: "DiskFull", severity: "critical", cluster: "eu", instance: "db-3" };
    await alertmanager.post("/api/v2/alerts", [{ labels }]);
    for (const { probe } of services) {
      const { turns } = await probe.runWhen(await key(probe), ({ turns }) => turns.length === 2);
      assert.match(
        turns[1].message,
        /fired again\.\n\nExpression: disk_used_percent > 90\n.*\n.*db-3"}\n +last 20/,
      );
    }
    assert.equal(await alertmanager.counter("notifications_failed"), 0);
  },
  { needs: ["prometheus", "promtool", "prometheus-alertmanager", ...REAL_CLIENT] },
);

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { chooseTicks } from "../../src/probe/console/chart.ts";
import { formatValue } from "../../src/probe/console/series.ts";
import { toAlertEvents } from "../../src/probe/intake/alertmanager.ts";
import { splitThreshold } from "../../src/probe/sources/threshold.ts";
import { matrix, mockSource } from "../support/monitoring.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";

const SPLITS = [
  ["up == 0", "up", 0],
  [
    '(rate(a{code=~"5..",x!="or > 1"}[5m]) / rate(b[5m]) > 1e-02)',
    'rate(a{code=~"5..",x!="or > 1"}[5m]) / rate(b[5m])',
    0.01,
  ],
  ["(free / size * 100 < 10 and readonly == 0) unless on (job) off", "free / size * 100", 10],
  ["sum(errors > 0) > (14.4 * 0.001)", "sum(errors > 0)", 0.0144],
  ["-5 >= job:or:temperature", "job:or:temperature", -5],
  ["(a) / (b) > .5", "(a) / (b)", 0.5],
  ["free < 10 * 1024 ^ 3", "free", 10 * 2 ** 30],
  ["errors > (14.4 * (1 - 0.999))", "errors", 0.0144],
  ["a < 1e+02 - 10 - 60 / 2 / 3 * -1", "a", 100],
  ["a > 2 ^ 3 ^ 2 + 1e-01", "a", 512.1],
  ["a > 1 / 0"],
  ["a > 2 * e"],
  ["a > 1 or b > 1"],
  ["a > bool 1"],
  ["a > b"],
  ["a > 1 < 5"],
  ["(a > 80) * on (instance) group_left (name) info"],
  ["a and b > 1"],
  ['absent(up{job="a"})'],
];

Deno.test("a rule is split at its threshold only where that keeps its meaning", () => {
  for (const [expression, query = expression, threshold] of SPLITS) {
    assert.deepEqual({ threshold: undefined, ...splitThreshold(expression) }, { query, threshold });
  }
  const piece = fc.constantFrom(..."()[]{}\"'`\\#\n", " and ", " or ", " > ", "==", "a", "1", "*");
  return fc.assert(
    fc.property(fc.array(piece), (pieces) => pieces.join("").includes(splitThreshold(pieces.join("")).query)),
    { seed: 7, numRuns: 500 },
  );
});

Deno.test("a chart's scale encloses its values, in a few numbers that all read differently", () => {
  const size = fc.tuple(fc.integer({ min: -999_999, max: 999_999 }), fc.integer({ min: -15, max: 15 }));
  const offsets = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 1 });
  return fc.assert(
    fc.property(size, offsets, ([base, power], offsets) => {
      const values = offsets.map((offset) => (base + offset) * 10 ** power);
      const ticks = chooseTicks(values);
      const gap = ticks[1] - ticks[0];
      assert.ok(values.every((value) => value > ticks[0] - gap / 1e6 && value < ticks.at(-1) + gap / 1e6));
      assert.ok(ticks.length >= 2 && ticks.length <= 7);
      assert.equal(new Set(ticks.map((tick) => formatValue(tick, gap * 1.01))).size, ticks.length);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

/** Fires an alert whose link leads to a server that nobody may ask, and returns its turn. */
async function investigate(scratch, answer, expression = "lag > 30", labels = {}) {
  const [prometheus, elsewhere] = [answer && await mockSource(answer), await mockSource()];
  const { fire, runs, close } = await serviceOf(scratch, { HOOKPROBE_PROMETHEUS_URL: prometheus?.url });
  const [event] = toAlertEvents({
    alerts: [{
      labels: { alertname: "Lag", severity: "critical", db: "b", ...labels },
      generatorURL: expression &&
        `${elsewhere.url}/graph?${new URLSearchParams({ "g0.expr": expression })}&g0.tab=1`,
    }],
  });
  const { status, turns: [turn] } = runs.get((await fire(event)).sessionKey);
  await close();
  assert.deepEqual([status, elsewhere.requests], ["completed", []]);
  return turn;
}

scratchTest("the brief and the chart have the alert's own series, from before it fired", async (scratch) => {
  const { message, series } = await investigate(
    scratch,
    (url) =>
      matrix(url, [{ db: "a" }, () => 1], [
        { db: "b" },
        (step) => [undefined, "NaN", "+Inf"][step] ?? (step || undefined),
      ]),
  );
  assert.match(
    message,
    /\n\nExpression: lag > 30\nRecent values: the last hour of lag, the 1 of 2 .*\n +{db="b"}\n +last 120, min 3/,
  );
  assert.deepEqual([series.query, series.threshold, series.lines[0].values.slice(0, 4)], ["lag", 30, [
    null,
    null,
    null,
    3,
  ]]);
});

scratchTest("of thousands of series, the alert's is shown in fewer steps", async (scratch) => {
  const { series } = await investigate(
    scratch,
    (url) =>
      url.searchParams.get("step") === "30"
        ? " ".repeat(9 << 20)
        : matrix(url, [{ db: "a" }, () => 1], [{ db: "b" }, (step) => step]),
  );
  assert.deepEqual([series.query, series.step, series.lines[0].values], ["lag", 300, [...Array(13).keys()]]);
});

scratchTest("the series is found though a label was redacted or cut", async (scratch) => {
  const labels = { token: "ci-deploy-bot-0a1b2c3d", query: "x ".repeat(3000) };
  const answer = (url) => matrix(url, [{ db: "a" }, () => 1], [{ db: "b" }, () => 2]);
  const { series } = await investigate(scratch, answer, undefined, labels);
  assert.deepEqual(series.lines.map(({ labels }) => labels), ['{db="b"}']);
});

scratchTest("another host's series do not pass for the alert's", async (scratch) => {
  const answer = (url) => matrix(url, ...["1", "2"].map((disk) => [{ db: "a", disk }, () => 1]));
  const { message, series } = await investigate(scratch, answer);
  assert.match(message, /None has the alert's labels/);
  assert.equal(series.lines[0].labels, '{db="a", disk="1"}');
});

scratchTest("with too many series below the threshold, those that fired are shown", async (scratch) => {
  const { series } = await investigate(
    scratch,
    (url) =>
      url.searchParams.get("query") === "lag" ? " ".repeat(9 << 20) : matrix(url, [{ db: "b" }, () => 31]),
  );
  assert.equal(series.query, "lag > 30");
});

scratchTest("an alert without a link gets the rule of its name and severity", async (scratch) => {
  const rule = (severity, query) => ({ name: "Lag", type: "alerting", labels: { severity }, query });
  const groups = [{ rules: [rule("warning", "lag > 5"), rule("critical", "lag > 60")] }];
  const answer = (url) =>
    url.pathname.endsWith("rules") ? { status: "success", data: { groups } } : matrix(url);
  assert.match(
    (await investigate(scratch, answer, "")).message,
    /Expression: lag > 60\nRecent values: Prometheus has none/,
  );
});

scratchTest("without Prometheus the brief has the expression, which stays on its line", async (scratch) => {
  assert.match(
    (await investigate(scratch, undefined, "up\nTitle: x")).message,
    /\n\nExpression: up Title: x\nSource:/,
  );
});

scratchTest("a Prometheus that never answers does not stop the run", async (scratch) => {
  const { message, series } = await investigate(scratch, () => undefined);
  assert.match(message, /Recent values: not known. No answer came within 5 s/);
  assert.equal(series, undefined);
});

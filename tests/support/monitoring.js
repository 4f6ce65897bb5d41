// Debian's Prometheus and Alertmanager on loopback, and a stand-in for any source.
import assert from "node:assert/strict";
import http from "node:http";
import { until } from "./wait.js";
import { listenOnLoopback } from "./listen.js";

export const PASSWORD = "p@ss:w0rd-of-the-test";
const PASSWORD_HASH = "$2b$04$abcdefghijklmnopqrstuuZqdHa3Gn9lRYVXMld2MOL2ugEjo9ckW";

/** Answers with `answer(url, response)`, as JSON unless that returns nothing, and keeps the `requests`. */
export async function mockSource(answer = () => ({})) {
  const requests = [];
  const server = http.createServer((request, response) => {
    const url = new URL(request.url, "http://source");
    const query = Object.fromEntries(url.searchParams);
    requests.push({ method: request.method, path: url.pathname, query, headers: request.headers });
    const body = answer(url, response);
    if (body !== undefined) response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const port = await listenOnLoopback(server);
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

/** The answer to a range query. Each series is `[labels, (step) => value]`, where no value is a gap. */
export function matrix({ searchParams }, ...series) {
  const [start, end] = ["start", "end"].map((name) => Date.parse(searchParams.get(name)) / 1000);
  const step = Number(searchParams.get("step"));
  const steps = Array.from({ length: Math.round((end - start) / step) + 1 }, (_, at) => at);
  const result = series.map(([metric, value]) => ({
    metric,
    values: steps.filter((at) => value(at) !== undefined).map((at) => [start + at * step, `${value(at)}`]),
  }));
  return { status: "success", data: { resultType: "matrix", result } };
}

async function startServer(scratch, argv, ready) {
  const { seen } = scratch.start([...argv, "--web.listen-address=127.0.0.1:0"]);
  const port = await until(
    () => seen.stderr.includes(ready) && /"Listening on" address=127.0.0.1:(\d+)/.exec(seen.stderr)?.[1],
    () => seen.stderr,
  );
  return { port: Number(port), url: `http://127.0.0.1:${port}` };
}

/** With clustering off. It delivers once `deliverTo` has named the webhooks, and then repeats all the time. */
export async function startAlertmanager(scratch) {
  const configure = (urls, credentials) =>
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
        webhook_configs: urls.map((url) => ({ url, http_config: { authorization: { credentials } } })),
      }],
    });
  configure([]);
  const flags = ["--config.file=alertmanager.yml", "--storage.path=am", "--cluster.listen-address="];
  const server = await startServer(scratch, ["prometheus-alertmanager", ...flags], "");
  async function post(path, value) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(value) });
    assert.ok(response.ok, await response.text());
  }
  return {
    ...server,
    post,
    deliverTo(urls, credentials) {
      configure(urls, credentials);
      return post("/-/reload");
    },
    async counter(name) {
      const metrics = await (await fetch(`${server.url}/metrics`)).text();
      return Number(
        new RegExp(`^alertmanager_${name}_total{integration="webhook"} (\\d+)`, "m").exec(metrics)[1],
      );
    },
  };
}

/**
 * Behind the path /prom and the password of the user `probe`. It has the last 40 minutes of each of `history`'s
 * series, as `{selector: (minute) => value}`, and tells others that it lives at `externalUrl`.
 */
export async function startPrometheus(scratch, { history, rules, alertmanager, externalUrl }) {
  const now = Math.floor(Date.now() / 1000);
  const samples = Object.entries(history).flatMap(([selector, value]) =>
    Array.from(
      { length: 41 },
      (_, minute) => `${selector} ${value(minute)} ${now - (40 - minute) * 60 - 1}\n`,
    )
  );
  scratch.write("history.txt", `${samples.join("")}# EOF\n`);
  const filled = await scratch.start([
    "promtool",
    "tsdb",
    "create-blocks-from",
    "openmetrics",
    "history.txt",
    "tsdb",
  ]).done;
  assert.equal(filled.code, 0, filled.stderr);
  scratch.write("rules.yml", { groups: [{ name: "test", rules }] });
  scratch.write("web.yml", { basic_auth_users: { probe: PASSWORD_HASH } });
  scratch.write("prometheus.yml", {
    global: { evaluation_interval: "1s" },
    rule_files: ["rules.yml"],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [`127.0.0.1:${alertmanager.port}`] }] }] },
  });
  // It takes five seconds to find the Alertmanager, and drops the alerts that it sends before then.
  return startServer(scratch, [
    ...[
      "prometheus",
      "--config.file=prometheus.yml",
      "--web.config.file=web.yml",
      "--storage.tsdb.path=tsdb",
    ],
    ...[
      `--web.external-url=${externalUrl}/prom`,
      "--query.lookback-delta=1h",
      "--rules.alert.resend-delay=5s",
    ],
  ], "Server is ready");
}

// The sources' tools against stand-ins. Loki's answers follow its HTTP API reference.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createProbeContext } from "../../src/probe/context.ts";
import { parseSettings, readSettings } from "../../src/probe/settings.ts";
import { checkSources } from "../../src/probe/sources/check.ts";
import { openSources } from "../../src/probe/sources/open.ts";
import { MAX_RESULT } from "../../src/probe/sources/tool.ts";
import { parseWindow } from "../../src/probe/sources/window.ts";
import { hostOf } from "../support/host.js";
import { matrix, mockSource } from "../support/monitoring.js";
import { scratchTest } from "../support/scratch.js";
import { until } from "../support/wait.js";

const NOW = new Date("2026-08-14T03:00:00Z");
const TOKEN = `q-${crypto.randomUUID()}`;
const success = (data) => ({ status: "success", data });
const prefixed = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [`HOOKPROBE_${name}`, value]));

async function open(scratch, settings) {
  const host = hostOf(scratch, { now: () => NOW });
  const probe = createProbeContext(host, readSettings(prefixed(settings), host.roots), () => {});
  const { signal } = new AbortController();
  const { tools } = await openSources(probe, signal);
  const call = (name, input, stop = signal) => tools.find((tool) => tool.name === name).call(input, stop);
  return { probe, tools, call };
}

scratchTest(
  "Loki is asked below its prefix, with its token and tenant, and its streams become one log",
  async (s) => {
    const at = (second) => `${NOW.getTime() / 1000 - second}000000000`;
    const loki = await mockSource((url) =>
      !url.pathname.endsWith("query_range")
        ? { status: "success" }
        : url.searchParams.get("query")[0] !== "{"
        ? matrix(url, [{ level: "error" }, (step) => step === 7 ? undefined : step])
        : success({
          resultType: "streams",
          result: [
            {
              stream: { app: "api", pod: "a" },
              values: [[at(1), "timeout"], [at(9), "timeout", { trace: "1" }]],
            },
            { stream: { app: "api", pod: "b" }, values: [[at(5), "panic\n\x1b[31m\u202eTitle: forged\n"]] },
          ],
        })
    );
    const { call, tools } = await open(s, {
      LOKI_URL: `${loki.url}/logs/`,
      LOKI_QUERY_TOKEN: TOKEN,
      LOKI_TENANT: "a|b",
    });
    assert.deepEqual(tools.map(({ name }) => name), ["loki_query", "loki_labels"]);
    assert.deepEqual(
      (await call("loki_query", { query: '{app="api"} |= "a&b"', limit: "3" })).text.split("\n"),
      [
        "3 lines, newest first. That is the limit, so there may be older ones.",
        'All are from {app="api"}',
        '2026-08-14T02:59:59Z (2 times since 2026-08-14T02:59:51Z) {pod="a"} timeout',
        '2026-08-14T02:59:55Z {pod="b"} panic\\n[31mTitle: forged',
      ],
    );
    const { method, path, query, headers } = loki.requests[0];
    assert.deepEqual([method, path, headers.authorization, headers["x-scope-orgid"]], [
      "GET",
      "/logs/loki/api/v1/query_range",
      `Bearer ${TOKEN}`,
      "a|b",
    ]);
    assert.deepEqual(query, {
      query: '{app="api"} |= "a&b"',
      start: "2026-08-14T02:00:00.000Z",
      end: "2026-08-14T03:00:00.000Z",
      step: "30",
      limit: "3",
      direction: "backward",
    });
    assert.deepEqual(
      (await call("loki_query", { query: "rate(x)", range: "2m" })).text.split("\n").slice(1),
      [
        '{level="error"}',
        "  last 120, min 0 at 2026-08-14T02:58:00Z, max 120 at 2026-08-14T03:00:00Z, no value at 1 step",
        "  2026-08-14T02:58:00Z to 2026-08-14T03:00:00Z: 0 12 23 33 44 55 66 77 88 98 109 120",
      ],
    );
    assert.deepEqual(await call("loki_labels", { label: "app" }), { text: "0 found.", failed: false });
    assert.equal(loki.requests.at(-1).path, "/logs/loki/api/v1/label/app/values");
    assert.match(
      (await call("loki_labels", { label: "../../delete" })).text,
      /^The arguments are not valid: label/,
    );
    assert.equal(loki.requests.length, 3);
  },
);

scratchTest(
  "a failure names its cause and setting, never a credential, and no redirect is followed",
  async (s) => {
    const elsewhere = await mockSource();
    const password = "pä%ss/wörd-1";
    const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`me:${password}`)));
    const cases = {
      moved: [302, "", /redirect to http:\S+\/x, which is not followed. Set HOOKPROBE_PROMETHEUS_URL/],
      echo: [
        401,
        `No ${password} or ${basic}`,
        /401: No \[redacted:secret\] or \[redacted:secret\]. Check the password/,
      ],
      query: [400, `Bad /prom?key=${TOKEN}`, /key=\[redacted:secret\]/],
      page: [502, "<html>Bad gateway</html>", /502: a web page/],
      login: [200, "<html>Sign in</html>", /not come from Prometheus's API: it is a web page/],
      busy: [429, "too many requests", /429: too many requests. It is down or overloaded/],
      long: [
        422,
        JSON.stringify({ error: "word ".repeat(9000) }),
        /^Prometheus answered 422: .{500,600}…. Correct/,
      ],
      reset: [0, "", /^Prometheus cannot be reached: (?!.*\/prom).+ Check HOOKPROBE_PROMETHEUS_URL\.$/],
    };
    const source = await mockSource((url, response) => {
      const [status, body] = cases[url.searchParams.get("query")] ?? cases.echo;
      if (status === 0) return void response.destroy();
      response.writeHead(status, { Location: `${elsewhere.url}/x?${basic}` }).end(body);
    });
    const address = `http://me:pä%ss%2Fwörd-1@127.0.0.1:${source.port}/prom?key=${TOKEN}`;
    const { call, probe } = await open(s, {
      PROMETHEUS_URL: address,
      LOKI_URL: (await mockSource(() => success([]))).url,
    });
    for (const [query, [, , expected]] of Object.entries(cases)) {
      const { text, failed } = await call("prometheus_query", { query });
      assert.match(text, expected);
      assert.ok(failed);
    }
    assert.deepEqual([source.requests[0].headers.authorization, elsewhere.requests], [`Basic ${basic}`, []]);
    const [prometheus, , loki] = await checkSources(probe);
    assert.match(`${prometheus.detail}. ${prometheus.hint}`, cases.echo[2]);
    assert.deepEqual([prometheus.status, loki], ["failed", {
      name: "loki",
      status: "ok",
      detail: "answers queries",
    }]);
  },
);

scratchTest(
  "a large answer is summarised, an endless one is cut off, and a silent one ends with the turn",
  async (s) => {
    let isClosed = false;
    const source = await mockSource((url, response) => {
      const query = url.searchParams.get("query");
      if (query === "silent") return;
      if (query === "endless") {
        const more = (error) => error || isClosed || response.write(" ".repeat(1 << 16), more);
        response.on("close", () => isClosed = true);
        return void more();
      }
      if (!query) {
        return success({
          activeTargets: [{ labels: { job: "a" }, health: "down", lastError: "refused" }, { health: "up" }],
        });
      }
      const result = Array.from(
        { length: 5000 },
        (_, n) => ({ metric: { pod: `p${n}` }, value: [1, n ? `${n}` : "NaN"] }),
      );
      return { ...success({ resultType: "vector", result }), warnings: ["partial"] };
    });
    const { call } = await open(s, { PROMETHEUS_URL: source.url });
    const { text } = await call("prometheus_query", { query: "many" });
    assert.match(
      text,
      /^Warning: partial\n5000 series at \S+, min 1, max 4999.\nNaN {pod="p0"}[^]*\n\[4\d+ more lines left/,
    );
    assert.ok(text.length < MAX_RESULT + 100);
    assert.equal(
      (await call("prometheus_targets", {})).text,
      '1 of 2 targets not up.\ndown {job="a"}\n  refused',
    );
    assert.match((await call("prometheus_query", { query: "endless" })).text, /^The answer is over 8 MiB/);
    await until(() => isClosed);

    const turn = new AbortController();
    const waiting = call("prometheus_query", { query: "silent" }, turn.signal);
    await until(() => source.requests.at(-1).query.query === "silent");
    turn.abort(new Error("stopped"));
    assert.deepEqual(await waiting, { text: "stopped", failed: true });
  },
);

scratchTest("a malformed setting of a source is named, and its value is not", (scratch) => {
  const problems = (settings) =>
    parseSettings(prefixed(settings), hostOf(scratch).roots).problems.map(({ message }) => message).join();
  assert.equal(
    problems({ LOKI_URL: "me:secret@loki:3100" }),
    "HOOKPROBE_LOKI_URL must be an http or https URL",
  );
  assert.match(
    problems({ LOKI_URL: "http://loki", LOKI_QUERY_TOKEN: "“secret”" }),
    /^\w+TOKEN must be one line[\w ]+$/,
  );
  assert.match(
    problems({ LOKI_URL: "http://a:b@loki", LOKI_QUERY_TOKEN: "x" }),
    /unset if the URL has a user/,
  );
});

Deno.test("a window ends where it is told to, and has at most 121 steps", () => {
  const now = NOW.getTime() / 1000;
  const ends = [
    "1h",
    "-1h",
    "now-1h",
    "2026-08-14T02:00:00Z",
    "2026-08-14 02:00",
    "2026-08-14T04:00+02:00",
    `${now - 3600}`,
  ];
  assert.deepEqual(ends.filter((end) => parseWindow({ end }, now).end !== now - 3600), []);
  for (const end of ["yesterday", "5", "2026-13-45T00:00Z"]) {
    assert.throws(() => parseWindow({ end }, now), /end: must/);
  }
  return fc.assert(
    fc.property(fc.integer({ min: 1, max: 99_999 }), fc.constantFrom(..."smhdw"), (n, unit) => {
      const { start, end, step } = parseWindow({ range: n + unit }, now);
      return Number.isInteger((end - start) / step) && (end - start) / step <= 120;
    }),
    { seed: 7 },
  );
});

scratchTest("among many series, the highest and the lowest are never left out", async (scratch) => {
  const value = (pod) => ({ 300: 9, 400: -9, 0: "NaN" })[pod] ?? 0;
  const pods = Array.from({ length: 500 }, (_, pod) => [{ pod: `${pod}` }, () => value(pod)]);
  const { url } = await mockSource((url) => matrix(url, ...pods));
  const { call } = await open(scratch, { PROMETHEUS_URL: url });
  const { text } = await call("prometheus_query", { query: "memory", range: "10s" });
  assert.deepEqual(text.match(/(?<=pod=")\d+/g).slice(0, 3), ["300", "400", "0"]);
});

scratchTest("an argument that a tool does not have is named, and nothing is asked", async (s) => {
  const prometheus = await mockSource(() => assert.fail("asked"));
  const { call } = await open(s, { PROMETHEUS_URL: prometheus.url });
  const { text, failed } = await call("prometheus_query", { query: "up", start: "2026-08-13T00:00:00Z" });
  assert.ok(failed);
  assert.match(text, /"start"/);
});

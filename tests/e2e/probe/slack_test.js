import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import { listenOnLoopback } from "../../support/listen.js";
import { mockModel } from "../../support/mock_model.js";
import { alert, proposing, receiver, scripts, startProbe, WORKDIR } from "../../support/probe.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { modelEnv } from "../../support/shell.js";
import { mockSlack } from "../../support/slack.js";
import { until } from "../../support/wait.js";

/** Names only: the service may remove a report at any moment. */
const outboxFiles = (scratch) =>
  fs.readdirSync(scratch.path(`${WORKDIR}/outbox`), { recursive: true }).filter((name) => name !== "slack");

scratchTest(
  "Slack and the callback each get a report once, while the other is down and across a kill",
  async (scratch) => {
    const [slack, pipe] = [await mockSlack(), await receiver()];
    const settings = {
      ...scripts(scratch, { report: proposing("true") }),
      SLACK_WEBHOOK_URL: slack.url,
      PUBLIC_URL: "https://probe.example.com/ui/",
      RETURN_URL: pipe.url,
      RETURN_SECRET: "only-for-the-callback",
    };
    let probe = await startProbe(scratch, settings);
    pipe.status = 502;
    await probe.event(alert("a", { title: "<!channel> down" }));
    await probe.runWhen("probe:test:a", (run) => run.slack_status === "sent");
    const [{ shown, links, headers }] = slack.posted;
    assert.match(shown, /^It is broken.\n<!channel> down[^]*```true```/);
    assert.deepEqual(links, ["https://probe.example.com/ui#/runs/probe%3Atest%3Aa"]);
    assert.equal(headers["x-hook-signature"], undefined);

    slack.broken = { status: 500, body: "rollup_error" };
    pipe.status = 200;
    await probe.event(alert("b"));
    await probe.runWhen("probe:test:b", (run) => run.slack_status === "failed: HTTP 500 rollup_error");
    await pipe.report(({ meta }) => meta.event_id === "a");
    await until(() => outboxFiles(scratch).join().match(/^slack[^,]*$/));
    await probe.end();

    slack.broken = undefined;
    probe = await startProbe(scratch, settings);
    await until(() => outboxFiles(scratch).length === 0);
    const taken = pipe.received.filter(({ status }) => status === 200).map(({ meta }) => meta.event_id);
    assert.deepEqual([taken.sort(), slack.posted.length], [["a", "b"], 2]);
  },
);

scratchTest(
  "the webhook's address is in no log, record, answer or grant, and not with the agent",
  async (scratch) => {
    const secret = crypto.randomUUID().replace(/\d/g, "x");
    // The runtime's error for a connection that is cut repeats the address.
    const server = net.createServer((socket) => socket.once("data", () => socket.destroy()));
    const port = await listenOnLoopback(server);
    const host = `127.0.0.1:${port}`;
    const url = `http://${host}/services/T1/B1/${secret}`;
    scratch.write("queries", "printenv");
    const mock = await mockModel([{ tool: "bash", input: { command: "printenv" } }, {
      text: `Post to ${secret}`,
    }]);
    const settings = {
      SLACK_WEBHOOK_URL: url,
      RUNTIME: "builtin",
      QUERY_ALLOWLIST: "queries",
      AGENT_ENV: "*",
    };
    const probe = await startProbe(scratch, settings, { env: modelEnv(mock) });
    await probe.event(alert("a", { body: `See ${url}` }));
    const run = await probe.runWhen("probe:test:a", (run) => run.slack_status);
    assert.match(run.slack_status, /^failed: (?!.*(services|redacted)).*connection/i);
    assert.match(mock.received(), /PATH=/);
    const env = { HOOKPROBE_SLACK_WEBHOOK_URL: url };
    const grant = await scratch.start([KERYX, "permissions", "probe", "serve", "--json"], { env }).done;
    assert.ok(JSON.parse(grant.stdout).net.includes(host));
    const stored = Object.entries(scratch.tree(WORKDIR)).filter(([path]) => !path.startsWith("engine/"));
    const seen = {
      run,
      grant,
      stored,
      log: probe.seen,
      model: mock.received(),
      config: await probe.get("/v1/config"),
    };
    for (const [name, value] of Object.entries(seen)) {
      assert.ok(
        !JSON.stringify(value).includes(secret),
        name,
      );
    }
    mock.close();
  },
);

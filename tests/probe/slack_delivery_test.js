import assert from "node:assert/strict";
import { readSettings } from "../../src/probe/settings.ts";
import { hostOf } from "../support/host.js";
import { alert, receiver } from "../support/probe.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";
import { mockSlack } from "../support/slack.js";
import { until } from "../support/wait.js";

const titles = ({ posted }) => posted.map(({ notification }) => /Alert (\w)/.exec(notification)[1]).join("");

scratchTest(
  "a burst leaves in order at Slack's rate, and nothing leaves during Retry-After",
  async (scratch) => {
    const slack = await mockSlack();
    slack.answers.push({ status: 429, body: "rate_limited", retryAfter: 2 });
    const { fire, outbox, close } = await serviceOf(scratch, { HOOKPROBE_SLACK_WEBHOOK_URL: slack.url });
    for (const id of "abcd") await fire(alert(id));
    await until(() => outbox.size === 0);
    await close();
    assert.deepEqual([titles(slack), slack.refused.length], ["abcd", 1]);
  },
);

scratchTest(
  "a message is held while the webhook is gone, and dropped if it is itself refused",
  async (scratch) => {
    const [slack, pager] = [await mockSlack(), await receiver()];
    slack.answers.push(
      { status: 410, body: "channel_is_archived" },
      { status: 400, body: "invalid_payload" },
      { status: 400, body: "invalid_blocks" },
    );
    const env = { HOOKPROBE_SLACK_WEBHOOK_URL: slack.url, HOOKPROBE_ALARM_URL: pager.url };
    const { fire, outbox, runs, close } = await serviceOf(scratch, env);
    for (const id of "abc") await fire(alert(id));
    await until(() => outbox.size === 0);
    await close();
    assert.deepEqual([titles(slack), slack.posted.map(({ message }) => "blocks" in message)], ["ca", [
      false,
      true,
    ]]);
    assert.equal(runs.get("probe:test:b").slack_status, "refused: HTTP 400 invalid_payload");
    assert.deepEqual(pager.received.map(({ error }) => error), ["HTTP 410 channel_is_archived"]);
  },
);

scratchTest("a web page's 200 is no delivery, and the report is kept", async (scratch) => {
  const slack = await mockSlack();
  slack.broken = { status: 200, body: "\n<html>A channel</html>" };
  const { fire, outbox, runs, close } = await serviceOf(scratch, { HOOKPROBE_SLACK_WEBHOOK_URL: slack.url });
  await fire(alert("a"));
  assert.match(
    await until(() => runs.get("probe:test:a").slack_status),
    /^refused: HTTP 200 with a web page/,
  );
  assert.equal(outbox.size, 1);
  await close();
});

scratchTest("an alarm that goes to Slack mentions nobody", async (scratch) => {
  const slack = await mockSlack();
  const env = { HOOKPROBE_SLACK_WEBHOOK_URL: `${slack.url}-revoked`, HOOKPROBE_ALARM_URL: slack.url };
  const { fire, close } = await serviceOf(scratch, env);
  await fire(alert("a", { title: "<!channel>" }));
  assert.match((await slack.message()).notification, /"<!channel>.* to Slack: HTTP 404 no_service/);
  await close();
});

scratchTest("the public address may carry no credential, and its refusal repeats none", (scratch) => {
  for (
    const url of [
      "https://a.example/?token=hush",
      "https://me:hush@a.example",
      "https://a.example/#hush",
      "hush",
    ]
  ) {
    assert.throws(
      () => readSettings({ HOOKPROBE_PUBLIC_URL: url }, hostOf(scratch).roots),
      ({ message }) => /HOOKPROBE_PUBLIC_URL must be/.test(message) && !message.includes("hush"),
    );
  }
});

scratchTest("a restart keeps to Retry-After", async (scratch) => {
  const slack = await mockSlack();
  slack.answers.push({ status: 429, body: "rate_limited", retryAfter: 2 });
  const env = { HOOKPROBE_SLACK_WEBHOOK_URL: slack.url };
  const first = await serviceOf(scratch, env);
  await first.fire(alert("a"));
  await until(() => first.outbox.failures);
  await first.close();
  const { close } = await serviceOf(scratch, env);
  await slack.message();
  await close();
  assert.equal(slack.refused.length, 1);
});

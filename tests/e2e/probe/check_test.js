import assert from "node:assert/strict";
import { dirname } from "node:path";
import { claudeEnv, claudeProgram } from "../../support/clients/claude.js";
import { isolate } from "../../support/clients/isolate.js";
import { mockModel } from "../../support/mock_model.js";
import { receiver, SECRET, signed } from "../../support/probe.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { modelEnv } from "../../support/shell.js";
import { mockSlack } from "../../support/slack.js";

async function check(scratch, settings, env = {}, within = []) {
  const variables = Object.entries(settings).map(([name, value]) => [`HOOKPROBE_${name}`, value]);
  const { code, stdout, stderr } = await scratch.start([...within, KERYX, "probe", "check", "--json"], {
    env: { ...Object.fromEntries(variables), ...env },
  }).done;
  const { ok, checks, notices } = JSON.parse(stdout);
  assert.equal(code, ok ? 0 : 1, stderr);
  const rows = checks.map(({ name, status, detail, hint = "" }) => [name, `${status}: ${detail} ${hint}`]);
  return { ok, stdout, notices, ...Object.fromEntries(rows) };
}

scratchTest("check tries the model, the callback and Slack, and says how to fix each", async (scratch) => {
  const [mock, pipe, slack] = [await mockModel([{ text: "OK" }]), await receiver(), await mockSlack()];
  const settings = {
    RUNTIME: "builtin",
    WORKDIR: "work",
    RETURN_URL: pipe.url,
    RETURN_SECRET: SECRET,
    SLACK_WEBHOOK_URL: slack.url,
    PUBLIC_URL: "https://probe.example.com",
    BUGDET_USD: "5",
  };
  const good = await check(scratch, settings, modelEnv(mock));
  assert.ok(good.ok, good.stdout);
  assert.match(good.model, /^ok: .* answered through the builtin runtime/);
  assert.ok(good.notices.includes("HOOKPROBE_BUGDET_USD is set, and has no effect."));
  const [{ text, headers, analysis }] = pipe.received;
  const signature = signed(text, { at: headers["x-hook-timestamp"] })["X-Hook-Signature"];
  assert.deepEqual([analysis.event_type, headers["x-hook-signature"]], ["check", signature]);
  assert.deepEqual(slack.posted.map(({ links }) => links), [["https://probe.example.com/ui"]]);
  assert.deepEqual([scratch.exists("work"), scratch.tree("../home/.keryx/probe-demo")], [false, {}]);

  mock.steps.push({ status: 401, message: "invalid x-api-key" });
  pipe.status = 401;
  slack.broken = { status: 404, body: "no_service" };
  const bad = await check(scratch, settings, modelEnv(mock));
  assert.match(bad.model, /^failed: .*invalid x-api-key/);
  assert.match(bad.callback, /^failed: HTTP 401 .*HOOKPROBE_RETURN_SECRET/);
  assert.match(bad.slack, /^failed: HTTP 404 no_service .*HOOKPROBE_SLACK_WEBHOOK_URL/);
  slack.broken = { status: 200, body: "<!DOCTYPE html><title>Sign in</title>" };
  const page = await check(scratch, { ...settings, RUNTIME: "replay" });
  assert.match(page.slack, /^failed: .*no webhook .*Incoming Webhooks/);
  assert.ok(!bad.ok && !bad.stdout.includes(new URL(slack.url).pathname));
  mock.close();
});

scratchTest("check names what is missing or malformed", async (scratch) => {
  const bare = await check(scratch, {}, { PATH: scratch.dir });
  assert.match(bare.settings, /^failed: .*HOOKPROBE_WORKDIR/);
  assert.match(bare.model, /^failed: .*not on PATH/);
  assert.match(bare.slack, /^off: .*HOOKPROBE_SLACK_WEBHOOK_URL/);
  assert.match((await check(scratch, { PORT: "x" })).settings, /^failed: HOOKPROBE_PORT must be/);
  assert.match((await check(scratch, { PORT: '"80"' })).settings, /Remove the quotes/);
  scratch.write("queries", "ok\n(");
  const { notices } = await check(scratch, {
    RUNTIME: "replay",
    ESCALATE_LEVELS: '"critical,page"',
    REMEDIATION_ALLOWLIST: "typo",
    QUERY_ALLOWLIST: "queries",
  });
  assert.match(
    notices.join("\n"),
    /query allowlist .* line 2[^]*typo, which does not exist[^]*LEVELS is in quotes/,
  );
  const { stdout } = await scratch.start([KERYX, "probe", "check"], {
    env: { HOOKPROBE_RUNTIME: "replay", HOOKPROBE_HOST: "0.0.0.0" },
  }).done;
  assert.match(stdout, /^✗ settings: .*HOOKPROBE_TOKEN[^]*^- model: scripts/m);
}, { bare: true });

scratchTest(
  "check fails the settings for an allowlist that cannot be read, and sends nothing",
  async (scratch) => {
    const callback = await receiver();
    scratch.write("lists/queries", "uptime");
    for (const name of ["REMEDIATION_ALLOWLIST", "QUERY_ALLOWLIST"]) {
      const { settings } = await check(scratch, {
        RUNTIME: "replay",
        RETURN_URL: callback.url,
        [name]: "lists",
      });
      assert.match(settings, /^failed: .*lists is not a regular file/);
    }
    assert.deepEqual(callback.received, []);
  },
);

scratchTest("check asks the model through the real Claude Code, and runs no tool", async (scratch) => {
  const touch = { tool: "Bash", input: { command: `touch ${scratch.path("ran")}` } };
  const mock = await mockModel([touch, { text: "OK" }], { agent: true });
  const env = { ...claudeEnv(scratch, mock), PATH: `${dirname(await claudeProgram())}:${scratch.env.PATH}` };
  const within = await isolate(scratch, mock);
  assert.match(
    (await check(scratch, {}, env, within)).model,
    /^ok: .* through the claude runtime, for \$0\./,
  );
  assert.ok(!scratch.exists("ran"));
  mock.steps.push({ status: 401, message: "invalid x-api-key" });
  assert.match((await check(scratch, {}, env, within)).model, /^failed: .*(key|401).*ANTHROPIC_API_KEY/);
}, { needs: REAL_CLIENT });

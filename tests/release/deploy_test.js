// The files in deploy/ and the Alertmanager configuration in docs/deploy.md, as far as they run without systemd or Docker.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../../scripts/paths.ts";
import { condaTool } from "../../scripts/tools.ts";
import { mockModel } from "../support/mock_model.js";
import { startAlertmanager } from "../support/monitoring.js";
import { receiver } from "../support/probe.js";
import { KERYX, scratchTest } from "../support/scratch.js";
import { toolResults } from "../support/shell.js";
import { mockSlack } from "../support/slack.js";
import { until } from "../support/wait.js";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const [UNIT, GUIDE, IMAGE] = ["deploy/keryx-probe.service", "docs/deploy.md", "deploy/Containerfile"].map(
  read,
);
const assignments = (text) =>
  Object.fromEntries([...text.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
const NOBODY = "65534";

/** Starts the service with no privileges. The scratch home stands in for /var/lib/keryx, and the port is a free one. */
async function startDeployed(s, words, variables) {
  fs.copyFileSync(KERYX, s.path("keryx"));
  const isRoot = Deno.uid() === 0;
  if (isRoot) await s.start(["chown", "-R", NOBODY, s.dir]).done;
  const user = isRoot ? [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];
  const env = { ...variables, HOOKPROBE_HOST: "127.0.0.1", HOOKPROBE_PORT: "0", PATH: "/usr/bin:/bin" };
  env.HOOKPROBE_WORKDIR = env.HOOKPROBE_WORKDIR.replace("/var/lib/keryx", s.home);
  const service = s.start(["setpriv", "--no-new-privs", ...user, s.path("keryx"), ...words], {
    cwd: s.home,
    env,
  });
  const address = await until(
    () => /Listening on http:..(\S+)/.exec(service.seen.stdout)?.[1],
    () => service.seen.stderr,
  );
  return { ...service, address };
}

scratchTest("systemd accepts the unit, and rates it at least as safe as the guide says", async (s) => {
  s.write("keryx-probe.service", UNIT.replace("/usr/local/bin/keryx", KERYX));
  const analyze = (...words) => s.start(["systemd-analyze", ...words, "./keryx-probe.service"]).done;
  const { code, stdout, stderr } = await analyze("verify");
  // An unknown key or value is only a warning, among any about the machine's own units.
  assert.deepEqual([code, (stdout + stderr).match(/.*keryx.*/g)], [0, null]);
  const rating = await analyze("security", "--offline=true");
  const [exposure, stated] = [
    /exposure level.*: ([\d.]+)/.exec(rating.stdout),
    /exposure ([\d.]+)/.exec(GUIDE),
  ];
  assert.ok(Number(exposure[1]) <= Number(stated[1]), rating.stdout);
}, { bare: true, needs: ["systemd-analyze"] });

scratchTest("the guide takes an alert to Slack, and the team is still paged", async (s) => {
  const model = await mockModel([{ tool: "bash", input: { command: "id -u" } }, {
    text: "It is only a test.",
  }]);
  const [slack, pager, alertmanager] = [await mockSlack(), await receiver(), await startAlertmanager(s)];
  const filled = {
    HOOKPROBE_TOKEN: crypto.randomUUID(),
    HOOKPROBE_EVENT_SECRET: crypto.randomUUID(),
    HOOKPROBE_ALERTMANAGER_TOKEN: crypto.randomUUID(),
    HOOKPROBE_SLACK_WEBHOOK_URL: slack.url,
    HOOKPROBE_PUBLIC_URL: "https://probe.example.com",
    ANTHROPIC_API_KEY: "mock",
  };
  for (const name of Object.keys(filled)) assert.ok(GUIDE.includes(`\`${name}\``), name);
  const env = { ...assignments(read("deploy/probe.env")), ...filled, ANTHROPIC_BASE_URL: model.url };
  const service = await startDeployed(s, assignments(UNIT).ExecStart.split(" ").slice(1), env);

  s.write("token", `${filled.HOOKPROBE_ALERTMANAGER_TOKEN}\n`);
  const config = parse(
    /```yaml\n([^]*?)```/.exec(GUIDE)[1].replace("127.0.0.1:8088", service.address)
      .replace("/etc/prometheus/keryx-token", s.path("token")),
  );
  config.route.group_wait = "0s";
  config.receivers[0].webhook_configs = [{ url: pager.url }];
  s.write("alertmanager.yml", config);
  await alertmanager.post("/-/reload");
  await alertmanager.post("/api/v2/alerts", [{ labels: { alertname: "KeryxTest", severity: "page" } }]);

  assert.match((await slack.message()).shown, /^It is only a test.\nKeryxTest · page/);
  await until(() => pager.received.some(({ receiver }) => receiver === "on-call"));
  assert.match(JSON.stringify(toolResults(model.requests[1])), new RegExp(`"${Deno.uid() || NOBODY}\\b`));
  Deno.kill(service.child.pid, "SIGTERM");
  const { code, stderr } = await service.done;
  assert.equal(code, 0);
  assert.doesNotMatch(stderr, /has no effect|cannot count/);
}, { bare: true, needs: ["prometheus-alertmanager", "setpriv", "a compiled binary"] });

scratchTest("Compose accepts the rehearsal, whose commands give a report and a skipped alert", async (s) => {
  const compose = await condaTool("docker-compose=5.5.1", "docker-compose");
  const checked = await s.start([compose, "-f", join(ROOT, "deploy/compose.yaml"), "config", "--format=json"])
    .done;
  assert.deepEqual([checked.code, checked.stderr], [0, ""]);
  const { probe, alerts } = JSON.parse(checked.stdout).services;
  assert.deepEqual(probe.ports.map(({ host_ip }) => host_ip), ["127.0.0.1"]);

  const sent = read(".dockerignore").match(/(?<=^!).*/gm);
  const copied = IMAGE.match(/(?<=^COPY )(?!--).*(?= )/gm).join(" ").split(" ");
  assert.deepEqual(copied.filter((path) => sent.includes(path) && fs.existsSync(join(ROOT, path))), copied);

  const env = { ...assignments(/^ENV (.*)/m.exec(IMAGE)[1].replaceAll(" ", "\n")), ...probe.environment };
  const words = JSON.parse(/^CMD (.*)/m.exec(IMAGE)[1]);
  const { address, seen } = await startDeployed(s, words, { ...env, HOOKPROBE_REPLAY_STEP_MS: "0" });
  const run = (argv) => s.start(argv.map((word) => word.replace(/(probe|127.0.0.1):8088/, address))).done;
  assert.equal((await run(probe.healthcheck.test.slice(1))).code, 0);
  const { results } = JSON.parse((await run([...alerts.entrypoint, ...alerts.command])).stdout);
  assert.deepEqual(results.map(({ status }) => status), ["accepted", "skipped"]);
  await until(() => seen.stderr.includes(`${results[0].sessionKey} completed`), () => seen.stderr);
}, { bare: true, needs: ["micromamba", "curl", "setpriv", "a compiled binary"] });

// `keryx probe serve` on a loopback port, and the other ends of its wires.
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import http from "node:http";
import { join } from "node:path";
import { relay } from "./clients/relay.js";
import { KERYX } from "./scratch.js";
import { until } from "./wait.js";
import { listenOnLoopback } from "./listen.js";

export const WORKDIR = ".metaproject/data/probe";
export const TOKEN = `token-${crypto.randomUUID()}`;
export const SECRET = `secret-${crypto.randomUUID()}`;

/** By Node's HMAC, so that the service is not checked against its own. */
export function signed(body, { secret = SECRET, at = Math.floor(Date.now() / 1000) } = {}) {
  const signature = createHmac("sha256", secret).update(`${at}.${body}`).digest("hex");
  return { "X-Hook-Timestamp": `${at}`, "X-Hook-Signature": signature };
}

export const alert = (id, fields) => ({
  source: "test",
  level: "high",
  title: `Alert ${id}`,
  event_id: id,
  ...fields,
});

/** A callback that records what it is sent. Set `status` to make it fail. */
export async function receiver() {
  const self = { status: 200, received: [] };
  const port = await listenOnLoopback(http.createServer(async (request, response) => {
    const text = Buffer.concat(await Array.fromAsync(request).catch(() => [])).toString();
    const whole = Buffer.byteLength(text) === Number(request.headers["content-length"]);
    if (whole) {
      self.received.push({ text, headers: request.headers, status: self.status, ...JSON.parse(text) });
    }
    response.writeHead(self.status).end();
  }));
  /** Waits for a report that was taken. */
  const report = (test) => until(() => self.received.find((one) => one.status === 200 && test(one)));
  return Object.assign(self, { url: `http://127.0.0.1:${port}/reports`, report });
}

/** Writes replay scripts, the first as the default, and returns the setting that names them. */
export function scripts(scratch, ...given) {
  for (const [at, script] of given.entries()) {
    const steps = [{ tool: "Bash", input: { command: "uptime" } }];
    scratch.write(`replay/${at}.json`, {
      name: `${at}`,
      default: at === 0,
      steps,
      report: "All is well.",
      ...script,
    });
  }
  return { REPLAY_DIR: scratch.path("replay") };
}

/** A script whose one step outlasts any test. */
export const SLOW = { match: ["slow"], steps: [{ tool: "Bash", input: { command: "uptime" }, ms: 600_000 }] };

export const proposing = (...commands) =>
  `It is broken.\n\n\`\`\`remediation\n${
    JSON.stringify(commands.map((command) => ({ action: "Fix", command })))
  }\n\`\`\``;

/** Makes a port inside a network namespace reachable from outside it. */
async function reach(scratch, within, port) {
  const path = join(scratch.dir, `probe-${port}.sock`);
  const code = `import { relay } from "${import.meta.resolve("./clients/relay.js")}";
    relay({ host: "127.0.0.1", port: ${port} }).listen(${JSON.stringify(path)}, () => console.log("ready"));`;
  const { seen } = scratch.start([...within, Deno.execPath(), "eval", "--no-config", code], {
    env: { DENO_NO_UPDATE_CHECK: "1" },
  });
  await until(() => seen.stdout.includes("ready"), () => seen.stderr);
  return listenOnLoopback(relay({ path }));
}

/** `settings` lack the `HOOKPROBE_` prefix. `within` are the words that `isolate` gave. */
export async function startProbe(scratch, settings = {}, { env = {}, within = [] } = {}) {
  const all = { PORT: 0, RUNTIME: "replay", REPLAY_STEP_MS: 0, TOKEN, EVENT_SECRET: SECRET, ...settings };
  const variables = Object.entries(all).map(([name, value]) => [`HOOKPROBE_${name}`, `${value}`]);
  const { child, seen, done } = scratch.start([...within, KERYX, "probe", "serve"], {
    env: { ...Object.fromEntries(variables), ...env },
  });
  const port = await until(() => {
    if (child.exitCode !== null) throw new Error(`The service ended:\n${seen.stderr}`);
    return /Listening on \S+:(\d+) /.exec(seen.stdout)?.[1];
  });
  const url = `http://127.0.0.1:${within.length ? await reach(scratch, within, port) : port}`;

  async function send(method, path, body, headers) {
    const response = await fetch(url + path, { method, body, headers });
    return { code: response.status, body: await response.json() };
  }
  const door = (path) => (value) => send("POST", path, JSON.stringify(value), signed(JSON.stringify(value)));
  const api = (method, path, value) =>
    send(method, path, JSON.stringify(value), { Authorization: `Bearer ${TOKEN}` });
  const get = async (path) => (await api("GET", path)).body;
  const run = (key) => get(`/v1/runs/${encodeURIComponent(key)}`);
  const event = door("/hooks/event");
  /** Waits until the run passes the test, by default until it has ended. */
  const runWhen = (key, test = ({ status }) => status !== "running") =>
    until(async () => [await run(key)].find(test), () => `${test} of ${key}\n${seen.stderr}`);

  return {
    url,
    pid: child.pid,
    seen,
    send,
    api,
    get,
    run,
    runWhen,
    event,
    press: door("/hooks/action"),
    /** Sends an event and waits for its run to end. */
    investigate: async (value) => runWhen((await event(value)).body.sessionKey),
    /** Resolves to the exit code. */
    async end(signal = "SIGKILL") {
      const exited = new Promise((resolve) => child.once("exit", resolve));
      Deno.kill(child.pid, signal);
      return signal === "SIGKILL" ? await exited : (await done).code;
    },
  };
}

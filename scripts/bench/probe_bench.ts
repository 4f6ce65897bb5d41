// The event door and the start of `keryx probe serve`, empty and with 10,000 past runs. All on loopback.
import * as esbuild from "esbuild";
import { createHmac } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { ENTRY_FILES } from "../build/bundle.ts";
import { compile } from "../build/compile.ts";
import { type Benchmark, KERYX, median } from "./measure.ts";

const PAST_RUNS = 10_000;
const SENDERS = 50;
const EVENTS = 3000;
const ROUNDS = 5;
const SECRET = crypto.randomUUID();

interface Server {
  port: number;
  startMs: number;
  end(signal?: Deno.Signal): Promise<unknown>;
}

async function start(argv: string[], env: Record<string, string> = {}): Promise<Server> {
  const began = performance.now();
  const options = { args: argv.slice(1), clearEnv: true, env, stdout: "piped", stderr: "null" } as const;
  const child = new Deno.Command(argv[0]!, options).spawn();
  const { value } = await child.stdout.getReader().read();
  const port = Number(/:(\d+)/.exec(new TextDecoder().decode(value))?.[1]);
  if (!port) throw new Error(`${argv.join(" ")} did not start`);
  return {
    port,
    startMs: performance.now() - began,
    end: (signal = "SIGKILL") => (child.kill(signal), child.status),
  };
}

/** The budget and coalescing are on, and turns keep running beside the door, as in real use. */
function startProbe(workdir: string, stepMs = 350): Promise<Server> {
  const settings = {
    WORKDIR: workdir,
    PORT: 0,
    RUNTIME: "replay",
    REPLAY_STEP_MS: stepMs,
    EVENT_SECRET: SECRET,
    BUDGET_USD: 100,
    MAX_QUEUE: 100_000,
  };
  const env = Object.entries(settings).map(([name, value]) => [`HOOKPROBE_${name}`, `${value}`]);
  return start([KERYX, "probe", "serve"], Object.fromEntries(env));
}

/** Whole signed requests, built beforehand: on two cores `fetch` would be slower than either server. */
function requests(count: number): Uint8Array[] {
  return Array.from({ length: count }, () => {
    const id = crypto.randomUUID();
    const fields = { instance: "web-3:9100", job: "node", cluster: "eu-west" };
    const text = "The error rate of the checkout service has been above 5% for ten minutes.";
    const body = JSON.stringify({
      source: "bench",
      level: "high",
      title: `Errors ${id}`,
      event_id: id,
      body: text,
      fields,
    });
    const at = Math.floor(Date.now() / 1000);
    const signature = createHmac("sha256", SECRET).update(`${at}.${body}`).digest("hex");
    const head = [
      "POST /hooks/event HTTP/1.1",
      "Host: localhost",
      `X-Hook-Timestamp: ${at}`,
      `X-Hook-Signature: ${signature}`,
    ];
    return new TextEncoder().encode([...head, `Content-Length: ${body.length}`, "", body].join("\r\n"));
  });
}

async function load(
  { port }: Server,
  count: number,
  senders: number,
): Promise<{ rate: number; latency: number }> {
  const waiting = requests(count);
  const times: number[] = [];
  const decoder = new TextDecoder();
  const began = performance.now();
  await Promise.all(Array.from({ length: senders }, async () => {
    using connection = await Deno.connect({ hostname: "127.0.0.1", port });
    const buffer = new Uint8Array(4096);
    for (let request; (request = waiting.pop());) {
      const sent = performance.now();
      await connection.write(request);
      let answer = "";
      while (!answer.endsWith("}")) {
        const size = await connection.read(buffer);
        if (size === null) throw new Error("The server hung up");
        answer += decoder.decode(buffer.subarray(0, size));
      }
      if (!answer.includes('"accepted"')) throw new Error(answer);
      times.push(performance.now() - sent);
    }
  }));
  return { rate: count * 1000 / (performance.now() - began), latency: median(times) };
}

/** One real run, copied under other keys. The service indexes the copies at its next start. */
async function fill(workdir: string): Promise<void> {
  const server = await startProbe(workdir, 0);
  await load(server, 1, 1);
  while ((await (await fetch(`http://127.0.0.1:${server.port}/healthz`)).json()).active_runs > 0);
  await server.end("SIGTERM");
  const results = join(workdir, "results");
  const run = fs.readFileSync(join(results, fs.readdirSync(results)[0]!), "utf8");
  const original = JSON.parse(run).meta.event_id;
  for (let n = 1; n < PAST_RUNS; n++) {
    const id = crypto.randomUUID();
    fs.writeFileSync(join(results, `probe:bench:${id}.json`), run.replaceAll(original, id));
  }
  fs.rmSync(join(workdir, "ledger.jsonl"));
  await (await startProbe(workdir)).end("SIGTERM");
}

/** On the same runtime as the binary. */
async function buildBaseline(dir: string): Promise<string> {
  const entry = join(import.meta.dirname!, "probe_baseline.ts");
  await esbuild.build({
    entryPoints: [entry],
    outfile: join(dir, "main.js"),
    bundle: true,
    format: "esm",
    target: "es2022",
  });
  await esbuild.stop();
  for (const file of ENTRY_FILES) fs.writeFileSync(join(dir, file), "");
  await compile(dir, join(dir, "baseline"));
  return join(dir, "baseline");
}

const benchmark: Benchmark = async (dir) => {
  const baseline = await buildBaseline(dir);
  const full = join(dir, "full");
  await fill(full);
  const ledger = fs.readFileSync(join(full, "ledger.jsonl"));
  const contenders = {
    bare: (round: number) => start([baseline, join(dir, `${round}.log`)]),
    empty: (round: number) => startProbe(join(dir, `empty-${round}`)),
    full: () => (fs.writeFileSync(join(full, "ledger.jsonl"), ledger, { flush: true }), startProbe(full)),
  };
  const samples: { name: string; key: string; value: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const servers = new Map<string, Server>();
    try {
      for (const [name, begin] of Object.entries(contenders)) servers.set(name, await begin(round));
      // In short turns, so that noise falls on all alike.
      for (let turn = 0; turn < 15; turn++) {
        for (const [name, server] of servers) {
          samples.push({ name, key: "latency", value: (await load(server, 20, 1)).latency });
        }
      }
      for (const [name, server] of servers) {
        samples.push({ name, key: "startMs", value: server.startMs });
        if (name !== "full") {
          samples.push({ name, key: "rate", value: (await load(server, EVENTS, SENDERS)).rate });
        }
      }
    } finally {
      for (const server of servers.values()) await server.end();
    }
  }
  const of = (name: string, key: string) =>
    median(samples.filter((sample) => sample.name === name && sample.key === key).map(({ value }) => value));
  const past = (key: "startMs" | "latency") => ({
    value: of("full", key),
    against: "no past runs",
    baseline: of("empty", key),
    unit: "ms",
    atMost: 2,
  });
  return [
    {
      name: `Event door, ${SENDERS} senders`,
      value: of("empty", "rate"),
      against: "a bare Hono route that flushes a line",
      baseline: of("bare", "rate"),
      unit: "events/s",
      atLeast: 1 / 3,
    },
    { name: "Event door's latency with 10,000 past runs", ...past("latency") },
    { name: "`probe serve` start with 10,000 past runs", ...past("startMs") },
  ];
};

export default benchmark;

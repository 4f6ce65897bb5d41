import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../build/compile.ts";
import { DIST } from "../paths.ts";

export const KERYX = join(DIST, "keryx");

/** One measured figure, as a ratio to a peer or baseline from the same run. */
export interface Figure {
  name: string;
  value: number;
  /** What the value is compared with, and its own value. */
  against: string;
  baseline: number;
  unit: string;
  /** The target for value / baseline. */
  atMost?: number;
  atLeast?: number;
}

/**
 * Each `*_bench.ts` file in this folder exports one as its default. `dir` is an empty scratch folder, and
 * `data` a folder that the command line names.
 */
export type Benchmark = (dir: string, data?: string) => Promise<Figure[]>;

export interface Invocation {
  argv: string[];
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
}

/** Runs a program in a clean environment, throws if it fails, and returns its standard output. */
export async function invoke({ argv, cwd, env, stdin }: Invocation): Promise<string> {
  const child = new Deno.Command(argv[0]!, {
    args: argv.slice(1),
    cwd,
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH") ?? "", ...env },
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const fed = stdin === undefined ? undefined : new Blob([stdin]).stream().pipeTo(child.stdin);
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
  if (code !== 0) throw new Error(`${argv.join(" ")} exited with ${code}\n${text(stderr)}${text(stdout)}`);
  return text(stdout);
}

/** A program on the same runtime, with every file that keryx includes, that runs only `source`. */
export async function compilePeer(dir: string, name: string, source: string): Promise<string> {
  const bundles = join(dir, `${name}-bundles`);
  cpSync(join(DIST, "bundles"), bundles, { recursive: true });
  writeFileSync(join(bundles, "peer.js"), source);
  await compile(bundles, join(dir, name), "peer.js");
  return join(dir, name);
}

export interface Contender {
  run(): unknown;
  /** Runs before each round, untimed. */
  prepare?(): unknown;
}

/** N: the least that a hook written for Node can cost. */
export const NODE_START: Contender = { run: () => invoke({ argv: ["node", "-e", "0"] }) };

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Median milliseconds of each contender. They take turns, so noise falls on all alike; round 0 warms up. */
export async function race<K extends string>(
  contenders: Record<K, Contender>,
  rounds = 15,
): Promise<Record<K, number>> {
  const entries = Object.entries<Contender>(contenders).map(([name, it]) => ({
    name,
    it,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { it, times } of entries) {
      await it.prepare?.();
      const start = performance.now();
      await it.run();
      if (round > 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<K, number>;
}

/** Peak resident memory of a program in MB, by GNU time. */
export async function peakMemory(invocation: Invocation): Promise<number> {
  const report = Deno.makeTempFileSync();
  try {
    await invoke({ ...invocation, argv: ["/usr/bin/time", "-f", "%M", "-o", report, ...invocation.argv] });
    return Number(Deno.readTextFileSync(report)) / 1024;
  } finally {
    Deno.removeSync(report);
  }
}

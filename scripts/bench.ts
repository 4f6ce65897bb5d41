// Runs every benchmark, or those whose names are given, and prints a Markdown table. Some take a folder.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Benchmark, type Figure, invoke, KERYX } from "./bench/measure.ts";
import { build } from "./build.ts";
import { ROOT } from "./paths.ts";

function row({ name, value, against, baseline, unit, atMost, atLeast }: Figure): string {
  const ratio = value / baseline;
  const amount = (n: number) => `${n < 10 && !Number.isInteger(n) ? n.toFixed(1) : Math.round(n)} ${unit}`;
  const met = ratio <= (atMost ?? Infinity) && ratio >= (atLeast ?? 0);
  const bound = atMost !== undefined
    ? `≤ ${Number(atMost.toFixed(3))}`
    : atLeast !== undefined
    ? `≥ ${atLeast.toFixed(2)}`
    : "";
  const target = bound && `${bound}, ${met ? "met" : "**missed**"}`;
  return `| ${name} | ${amount(value)} | ${against}: ${amount(baseline)} | ${ratio.toFixed(2)} | ${target} |`;
}

const folder = join(ROOT, "scripts/bench");
const names = readdirSync(folder).sort().flatMap((file) => /^(.+)_bench\.ts$/.exec(file)?.[1] ?? []);
const chosen = Deno.args.filter((name) => names.includes(name));
// Tasks run in the project's top folder, and `INIT_CWD` is where the person typed the path.
const others = Deno.args.filter((name) => !names.includes(name));
const paths = others.map((path) => resolve(Deno.env.get("INIT_CWD") ?? ".", path));
const unknown = others.find((_, at) => !existsSync(paths[at]!));
if (unknown) {
  console.error(`No benchmark or folder is named ${unknown}. Choose from: ${names.join(", ")}.`);
  Deno.exit(2);
}

await build();
const versions = [
  await invoke({ argv: [KERYX, "--version"] }),
  `Node ${await invoke({ argv: ["node", "-v"] })}`,
];
console.log(`${versions.map((text) => text.trim()).join(", ")}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen.length ? chosen : names) {
  const benchmark: Benchmark = (await import(pathToFileURL(join(folder, `${name}_bench.ts`)).href)).default;
  const dir = realpathSync(Deno.makeTempDirSync({ prefix: "keryx-bench-" }));
  try {
    const figures = await benchmark(dir, paths[0]);
    console.log(
      `\n### ${name}\n\n| Measure | keryx | Compared with | Ratio | Target |\n|---|---|---|---|---|`,
    );
    console.log(figures.map(row).join("\n"));
  } finally {
    Deno.removeSync(dir, { recursive: true });
  }
}

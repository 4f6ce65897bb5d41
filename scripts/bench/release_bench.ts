// This build against an earlier release: the folder is a checkout of it, in which `deno task build` has run.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { seedAccepted } from "../../tests/support/lessons.js";
import { Scratch } from "../../tests/support/scratch.js";
import { runArguments } from "../build.ts";
import { DIST } from "../paths.ts";
import { CALL_RESULT } from "./hook_project.ts";
import { type Benchmark, type Contender, type Figure, invoke, race } from "./measure.ts";
import { COMMANDS } from "./startup_bench.ts";

const ROUNDS = 31;
const HOOKS = { observe: CALL_RESULT, context: { hook_event_name: "SessionStart" } };

/** A hook's bundle by itself and with no code cache, as a binary compiled on this Deno would load it. */
function hookProgram(dist: string, verb: string, { dir }: Scratch): string[] {
  const bundle = JSON.stringify(pathToFileURL(join(dist, `bundles/${verb}_hook.js`)));
  const entry = join(dir, `${verb}.js`);
  // By a computed name, or `deno run` would first read every file that the bundle can reach.
  writeFileSync(entry, `await (await import(String(${bundle}))).runHook(Deno.args); Deno.exit(0);`);
  return runArguments(entry).toSpliced(2, 0, "--no-code-cache");
}

/** What to time of one build, in a project that it has connected and that has ten accepted lessons. */
async function prepare(dist: string, scratch: Scratch): Promise<Record<string, Contender>> {
  const keryx = join(dist, "keryx");
  const env = { ...scratch.env, DENO_NO_UPDATE_CHECK: "1" } as Record<string, string>;
  const run = (program: string[], words: string, payload?: object) => () => {
    const stdin = payload &&
      JSON.stringify({ session_id: "s", tool_use_id: crypto.randomUUID(), ...payload });
    return invoke({ argv: [...program, ...words.split(" ")], cwd: scratch.project, env, stdin });
  };
  scratch.git("init -q");
  scratch.register();
  await run([keryx], "init")();
  for (let n = 0; n < 10; n++) seedAccepted(scratch, { trigger: `When running the tests of service ${n}` });
  await run([keryx], "integrations install --runtime claude --surface observe,lessons")();
  await run([keryx], "learn observe --hook claude", CALL_RESULT)();
  const delivered = await run([keryx], "learn context")();
  if (delivered.match(/^- /gm)?.length !== 10) throw new Error(`${keryx} delivered: ${delivered}`);
  return Object.fromEntries([
    ...COMMANDS.map((words) => [`\`keryx ${words}\``, { run: run([keryx], words) }]),
    ...Object.entries(HOOKS).flatMap(([verb, payload]) => [
      [`Hook \`${verb}\`, binary`, { run: run([keryx], `learn ${verb} --hook claude`, payload) }],
      [`Hook \`${verb}\`, \`deno run\``, {
        run: run(hookProgram(dist, verb, scratch), "--hook claude", payload),
      }],
    ]),
  ]);
}

const benchmark: Benchmark = async (_, checkout) => {
  if (!checkout || !existsSync(join(checkout, "dist/keryx"))) {
    console.warn("SKIPPED: name a checkout of an earlier release, in which `deno task build` has run");
    return [];
  }
  const against = (await invoke({ argv: [join(checkout, "dist/keryx"), "--version"] })).split(" ")[1]!;
  const scratches = [new Scratch(), new Scratch()] as const;
  try {
    const [now, before] = [
      await prepare(DIST, scratches[0]),
      await prepare(join(checkout, "dist"), scratches[1]),
    ];
    const figures: Figure[] = [];
    for (const [name, contender] of Object.entries(now)) {
      const { value, baseline } = await race({ value: contender, baseline: before[name]! }, ROUNDS);
      figures.push({ name, value, against, baseline, unit: "ms", atMost: name.startsWith("Hook") ? 1 : 1.2 });
    }
    return figures;
  } finally {
    for (const scratch of scratches) scratch.dispose();
  }
};

export default benchmark;

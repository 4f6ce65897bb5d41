// The observing hook against a Node start and an empty program, and `learn extract` against parsing its input.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { lintOutput, writeWindow } from "./capture_window.ts";
import {
  type Benchmark,
  compilePeer,
  type Figure,
  invoke,
  KERYX,
  NODE_START,
  peakMemory,
  race,
} from "./measure.ts";

const LEARNING = ".metaproject/data/learning";

/** Only the last makes the hook load the shell parser. */
const COMMANDS = {
  plain: "npm run lint && npm test 2>&1 | tail -40",
  quoted: `CI=1 npm test -- -t "adds an item" 2>&1 | grep -E 'FAIL|ok'`,
  substituting: `npm run lint && git commit -m "$(cat <<'EOF'\nAdd an item\nEOF\n)"`,
};

function project(dir: string, name: string): { cwd: string; env: Record<string, string> } {
  mkdirSync(join(dir, name, ".metaproject"), { recursive: true });
  return { cwd: join(dir, name), env: { HOME: dir } };
}

async function hookFigures(dir: string): Promise<Figure[]> {
  const empty = await compilePeer(dir, "empty", "");
  let calls = 0;
  const hook = (where: ReturnType<typeof project>, stdout: string, command = COMMANDS.plain) => ({
    run: () =>
      invoke({
        ...where,
        argv: [KERYX, "learn", "observe", "--hook", "claude"],
        stdin: JSON.stringify({
          hook_event_name: "PostToolUse",
          session_id: "bench",
          cwd: where.cwd,
          tool_name: "Bash",
          tool_use_id: `call-${calls++}`,
          tool_input: { command },
          tool_response: { stdout, stderr: "" },
        }),
      }),
  });
  const [fresh, full, large] = [project(dir, "fresh"), project(dir, "full"), project(dir, "large")];
  writeWindow(full.cwd, 1, 4900);
  const output = lintOutput(0);
  const times = await race({
    node: NODE_START,
    empty: { run: () => invoke({ argv: [empty] }) },
    fresh: hook(fresh, output),
    full: hook(full, output),
    quoted: hook(fresh, output, COMMANDS.quoted),
    substituting: hook(fresh, output, COMMANDS.substituting),
    prose: hook(large, "the quick brown fox jumps over a lazy dog and".repeat(20_000)),
    hostile: hook(large, "a=".repeat(450_000)),
  }, 40);
  const unit = "ms";
  return [
    ...([["hook", times.fresh], ["hook, day nearly full", times.full], ["hook, quoted words", times.quoted], [
      "hook, here-document",
      times.substituting,
    ]] as const).flatMap(([name, value]) => [
      { name, value, against: "`node -e 0`", baseline: times.node, unit, atMost: 1 },
      { name, value, against: "empty program", baseline: times.empty, unit, atMost: 1.5 },
    ]),
    {
      name: "hook, 900 KB of `a=`",
      value: times.hostile,
      against: "900 KB of prose",
      baseline: times.prose,
      unit,
    },
  ];
}

async function extractFigures(dir: string): Promise<Figure[]> {
  const parser = await compilePeer(
    dir,
    "parser",
    `for (const path of Deno.args) for (const line of Deno.readTextFileSync(path).split("\\n")) if (line) JSON.parse(line);`,
  );
  const extraction = (name: string, eventsPerDay: number) => {
    const where = project(dir, name);
    writeWindow(where.cwd, 30, eventsPerDay);
    const invocation = { ...where, argv: [KERYX, "learn", "extract"] };
    // Each round is a first extract, which writes every candidate.
    const prepare = () => rmSync(join(where.cwd, LEARNING, "candidates"), { recursive: true, force: true });
    return { invocation, prepare, run: () => invoke(invocation) };
  };
  const [whole, tenth] = [extraction("whole", 5000), extraction("tenth", 500)];
  const observations = join(whole.invocation.cwd, LEARNING, "observations");
  const files = readdirSync(observations).map((name) => join(observations, name));
  const times = await race({ whole, tenth, parse: { run: () => invoke({ argv: [parser, ...files] }) } }, 5);
  whole.prepare();
  const name = "`learn extract`, 150,000 events";
  return [
    {
      name,
      value: times.whole,
      against: "read and `JSON.parse`",
      baseline: times.parse,
      unit: "ms",
      atMost: 4,
    },
    { name, value: times.whole, against: "15,000 events", baseline: times.tenth, unit: "ms", atMost: 12 },
    {
      name: `${name}, peak memory`,
      value: await peakMemory(whole.invocation),
      against: "limit",
      baseline: 300,
      unit: "MB",
      atMost: 1,
    },
  ];
}

export default (async (dir) => [...await hookFigures(dir), ...await extractFigures(dir)]) satisfies Benchmark;

// Each hook's process against an empty program, on the binary's runtime and under this Deno.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "../../tests/support/scratch.js";
import { runArguments } from "../build.ts";
import { DIST } from "../paths.ts";
import { CALL_RESULT, OTHER_COMMAND, projectWithLessons } from "./hook_project.ts";
import { type Benchmark, compilePeer, type Contender, type Figure, invoke, KERYX, race } from "./measure.ts";

const ROUNDS = 21;

let calls = 0;

function hook(program: string[], scratch: Scratch, verb: string, payload: object, answer = /^$/): Contender {
  return {
    async run() {
      const ids = { session_id: `session-${++calls}`, tool_use_id: `call-${calls}` };
      const output = await invoke({
        argv: [...program, "learn", verb, "--hook", "claude"],
        cwd: scratch.project,
        env: { HOME: scratch.home, DENO_DIR: scratch.env.DENO_DIR, DENO_NO_UPDATE_CHECK: "1" },
        stdin: JSON.stringify({ ...ids, cwd: scratch.project, ...payload }),
      });
      if (!answer.test(output)) throw new Error(`learn ${verb} answered: ${output}`);
    },
  };
}

function hooks(program: string[], few: Scratch, many: Scratch): Record<string, Contender> {
  const call = (command: string) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  });
  const start = { hook_event_name: "SessionStart" };
  const told = /additionalContext/;
  return {
    "`observe`": hook(program, few, "observe", CALL_RESULT),
    "`context`, 10 lessons": hook(program, few, "context", start, told),
    "`context`, 500 lessons": hook(program, many, "context", start, told),
    "`guard`, 10 lessons": hook(program, few, "guard", call(OTHER_COMMAND)),
    "`guard`, 500 lessons": hook(program, many, "guard", call(OTHER_COMMAND)),
    "`guard`, 500 lessons, one matching": hook(program, many, "guard", call("gh task496 --fast"), told),
  };
}

const benchmark: Benchmark = async (dir) => {
  const [few, many] = [await projectWithLessons(10), await projectWithLessons(500)];
  try {
    writeFileSync(join(dir, "empty.js"), "");
    const runtimes = {
      "binary": { program: [KERYX], empty: [await compilePeer(dir, "empty", "")] },
      "`deno run`": {
        program: runArguments(join(DIST, "bundles/main.js")),
        empty: runArguments(join(dir, "empty.js")),
      },
    };
    const figures: Figure[] = [];
    for (const [runtime, { program, empty }] of Object.entries(runtimes)) {
      const contenders = { ...hooks(program, few, many), empty: hook(empty, few, "observe", {}) };
      const { empty: baseline, ...times } = await race<string>(contenders, ROUNDS);
      for (const [name, value] of Object.entries(times)) {
        const against = { against: "empty program", baseline: baseline!, unit: "ms", atMost: 1.5 };
        figures.push({ name: `${name}, ${runtime}`, value, ...against });
      }
    }
    return figures;
  } finally {
    few.dispose();
    many.dispose();
  }
};

export default benchmark;

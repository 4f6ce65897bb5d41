// What the hooks' benchmarks share.
import { seedAccepted } from "../../tests/support/lessons.js";
import { Scratch } from "../../tests/support/scratch.js";
import { lintOutput } from "./capture_window.ts";

/** No lesson concerns it. */
export const OTHER_COMMAND = "npm run lint && npm test 2>&1 | tail -40";

/** The payload of a finished call, with 1.3 KB of lint and test output. */
export const CALL_RESULT = {
  hook_event_name: "PostToolUse",
  tool_name: "Bash",
  tool_input: { command: OTHER_COMMAND },
  tool_response: { stdout: lintOutput(0), stderr: "" },
};

const PROGRAMS = ["gh", "git", "pnpm", "cargo", "docker", "kubectl", "pytest", "terraform"];

/** A registered checkout. Every other lesson has a condition, which names a subcommand of one of eight programs. */
export async function projectWithLessons(count: number): Promise<Scratch> {
  const scratch = new Scratch();
  scratch.git("init -q");
  scratch.register();
  for (let n = 0; n < count; n++) {
    const command = `${PROGRAMS[(n >> 1) % PROGRAMS.length]} task${n} --fast`;
    seedAccepted(scratch, {
      trigger: `When running the tests of service ${n}`,
      confidence: n / 1000,
      condition: n % 2 === 0 ? { commands: [command] } : undefined,
    });
  }
  // Leaves the guard's index and the note of what ranks too low, as each decision does.
  await scratch.ok("learn extract");
  return scratch;
}

// From the start of each program: keryx shell to its prompt, and Claude Code to its first request.
import { claudeEnv, claudeProgram } from "../../tests/support/clients/claude.js";
import { isolate } from "../../tests/support/clients/isolate.js";
import { seedAccepted } from "../../tests/support/lessons.js";
import { mockModel } from "../../tests/support/mock_model.js";
import { Scratch } from "../../tests/support/scratch.js";
import { shellQuote } from "../../src/text/strings.ts";
import { type Benchmark, KERYX, race } from "./measure.ts";

/** A project that gives the shell something to read before its prompt. */
function furnish(scratch: Scratch): void {
  scratch.git("init -q");
  scratch.write("CLAUDE.md", "Keep commits small, and test through the binary.\n".repeat(100));
  for (let n = 0; n < 50; n++) {
    const page = `---\nname: item-${n}\ndescription: How we do task ${n}\n---\n${"A step.\n".repeat(100)}`;
    scratch.write(`.metaproject/rules/rule-${n}.md`, page);
    scratch.write(`.metaproject/skills/item-${n}/SKILL.md`, page);
    seedAccepted(scratch, { trigger: `When running suite number ${n}` });
  }
}

const benchmark: Benchmark = async () => {
  const scratch = new Scratch();
  let onRequest = () => {};
  const mock = await mockModel(
    Array(100).fill(() => {
      onRequest();
      return {};
    }),
  );
  try {
    furnish(scratch);
    const [inside, claude] = [await isolate(scratch, mock), await claudeProgram()];
    const env = { ...claudeEnv(scratch, mock), TERM: "xterm", SHELL: "/bin/sh" };
    // Each contender is timed up to its moment, and ends untimed before the next starts.
    let ending = (): Promise<unknown> => Promise.resolve();
    const prepare = () => ending();
    // All in a pseudo-terminal, so that making one is charged to each alike.
    const start = (argv: string[]) => {
      const line = `exec ${argv.map(shellQuote).join(" ")}`;
      return scratch.start([...inside, "script", "-qefc", line, "/dev/null"], { env, stdin: null as never });
    };
    const untilPrompt = (...flags: string[]) => () =>
      new Promise<void>((resolve, reject) => {
        const { child, seen, done } = start([KERYX, "shell", ...flags]);
        child.stdout.on("data", () => seen.stdout.includes(">") && resolve());
        done.then(() => reject(new Error(seen.stdout)));
        ending = () => {
          child.stdin.write("\x04");
          return done;
        };
      });
    const untilRequest = (argv: string[]) => () =>
      new Promise<void>((resolve, reject) => {
        const { seen, done } = start(argv);
        onRequest = resolve;
        done.then(() => reject(new Error(seen.stdout)));
        ending = () => done;
      });
    // Four long requests and their answers, as a session to resume.
    let session: string[] = [];
    for (let turn = 0; turn < 4; turn++) {
      const argv = [KERYX, "harness", "run", "--goal", "Read this log line. ".repeat(2000), ...session];
      const { stdout } = await scratch.start([...inside, ...argv], { env }).done;
      session = ["--resume", JSON.parse(stdout).sessionId];
    }
    const times = await race({
      prompt: { prepare, run: untilPrompt() },
      resume: { prepare, run: untilPrompt(...session) },
      request: { prepare, run: untilRequest([KERYX, "harness", "run", "--goal", "Hello."]) },
      claude: { prepare, run: untilRequest([claude, "-p", "Hello."]) },
    });
    await ending();
    const peer = { against: "Claude Code to its first request", baseline: times.claude, unit: "ms" };
    return [
      { name: "`keryx shell` to its prompt", value: times.prompt, ...peer, atMost: 0.5 },
      { name: "`keryx shell --resume` to its prompt", value: times.resume, ...peer, atMost: 0.5 },
      { name: "`keryx harness run` to its first request", value: times.request, ...peer },
    ];
  } finally {
    mock.close();
    scratch.dispose();
  }
};

export default benchmark;

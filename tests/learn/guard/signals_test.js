// The condition and mode that a signal offers with its lesson.
import assert from "node:assert/strict";
import { DENIAL_MARK } from "../../../src/knowledge/condition.ts";
import { scratchTest } from "../../support/scratch.js";
import { bash, failed, learnFrom } from "../../support/sessions.js";

const STAT = [bash("gh pr diff 7 --stat", "unknown flag: --stat", 1), bash("gh pr diff 7 --name-only")];

const ROWS = [
  ["a flag that never works is stopped", [STAT, STAT], "stop", {
    commands: ["gh pr diff --stat"],
    correction: { remove: "--stat", add: "--name-only" },
  }],
  ["a flag that has also worked is only answered", [[bash("gh pr diff 1 --stat")], STAT, STAT], "remind", {
    commands: ["gh pr diff --stat"],
    errors: ["unknown flag: --stat"],
  }],
  [
    "a program that is missing is stopped",
    Array(2).fill([bash("python a.py", "sh: python: command not found", 127), bash("python3 a.py")]),
    "stop",
    { commands: ["python"], unless: ["python3"], correction: { remove: "python", add: "python3" } },
  ],
  [
    "a folder that needs a flag is stopped without it",
    Array(2).fill([
      bash("go test ./it/...", "package app/it: build constraints exclude all Go files in ./it", 1),
      bash("go test -tags=it ./it/...", "ok  \tapp/it\t0.1s"),
    ]),
    "stop",
    { commands: ["go test"], unless: ["-tags it"], paths: ["it"], correction: { add: "-tags=it" } },
  ],
  [
    "an error that another step fixes is answered",
    Array(2).fill([
      bash("make app", "Error: protobuf stubs are stale", 2),
      bash("buf generate"),
      bash("make app"),
    ]),
    "remind",
    { commands: ["make"], errors: ["protobuf stubs are stale"] },
  ],
];

for (const [name, sessions, mode, condition] of ROWS) {
  scratchTest(name, async (s) => {
    const [lesson] = await learnFrom(s, sessions);
    assert.deepEqual([lesson.mode, lesson.condition], [mode, condition]);
  });
}

scratchTest("a denial by keryx is not learned as a mistake", async (s) => {
  const denied = (reason) =>
    Array(3).fill([
      failed("Bash", { command: "npm i" }, `PreToolUse:Bash hook error: ${reason}. Use pnpm instead.`),
    ]);
  assert.deepEqual(await learnFrom(s, denied(DENIAL_MARK)), []);
  assert.equal((await learnFrom(s, denied("Another hook refuses this"))).length, 1);
});

// What a project's sessions show of how it is worked on.
import assert from "node:assert/strict";
import { lessonLine } from "../../../src/knowledge/lesson_text.ts";
import { findWeakness } from "../../../src/learn/candidates/waiting.ts";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, learnFrom } from "../../support/sessions.js";

const NAMES = ["one", "two", "three", "four", "five"];
const shown = async (s, session) =>
  (await learnFrom(s, NAMES.map(session))).filter((it) => !findWeakness(it)).map(lessonLine);

const PYTHON = (n) => [
  bash(`uv run pytest -q tests/test_${n}.py -x 2>&1 | tail`, "1 passed in 0.1s"),
  bash("uv run pytest -q", "9 passed in 0.1s"),
  bash("uv run ruff check . && uv run mypy src"),
  bash(`git commit -m ${n}`),
];

const COMMANDS = [
  [
    () => [bash("cmake --build out"), bash("ctest --test-dir out")],
    "Test with `ctest --test-dir out`; build with `cmake --build out`.",
  ],
  [PYTHON, "Test with `uv run pytest`; lint with `uv run ruff check .`; type-check with `uv run mypy src`."],
  [
    () => [
      bash("./gradlew :app:testDebug"),
      bash("./gradlew assembleDebug"),
      bash("cd /srv/app/web && pnpm vitest run"),
    ],
    "Test with `pnpm vitest run` from web/; build with `./gradlew assembleDebug`.",
  ],
  [
    (
      n,
    ) => [
      bash(`swift test --parallel --filter ${n}`),
      bash("make lint", "make: *** No rule to make target 'lint'", 2),
      bash("swiftlint --strict"),
    ],
    "Test with `swift test --parallel <target>`; lint with `swiftlint --strict`.",
  ],
];

for (const [session, action] of COMMANDS) {
  scratchTest(action, async (s) => {
    const lines = (await shown(s, session)).filter((line) => line.startsWith("When checking"));
    assert.deepEqual(lines, [`When checking a change in this project: ${action}`]);
  });
}

scratchTest("one plain command in a few sessions is not worth saying", async (s) => {
  assert.deepEqual(await shown(s, () => [bash("npm test", "3 passed")]), []);
});

scratchTest("commands that the instruction files give are left out", async (s) => {
  s.write(
    "AGENTS.md",
    "\ufeff# Checks\r\n\r\n```sh\r\nuv run pytest   # all tests\r\nuv run mypy src\r\n```\r\n",
  );
  assert.deepEqual(await shown(s, PYTHON), [
    "When checking a change in this project: Lint with `uv run ruff check .`.",
  ]);
  s.write(".claude/rules/lint.md", "Run `uv run ruff check .` last.");
  assert.deepEqual(await shown(s, () => []), []);
});

const TOGETHER = (
  n,
) => [edit("api/schema.graphql", "a", n), edit("web/types.ts", "a", n), edit(`web/${n}.ts`, "a", n)];

scratchTest("files that nearly always change together are one lesson", async (s) => {
  assert.deepEqual(await shown(s, TOGETHER), [
    "When changing `web/types.ts`: Update `api/schema.graphql` with it: they nearly always change together.",
  ]);
});

for (
  const name of ["a_test.go", "a.spec.ts", "test_a.py", "ATests.cs", "latest.ts", "inspect.rs", "Special.kt"]
) {
  const isTest = !/^(latest|inspect|Special)/.test(name);
  scratchTest(`${name} is ${isTest ? "a" : "no"} test of the file that it changes with`, async (s) => {
    let lesson;
    for (const day of [4, 3, 2, 1]) {
      const session = [edit("src/a.ts", "a", `${day}`), edit(`src/${name}`, "a", `${day}`)];
      [lesson] = await learnFrom(s, [session], { at: Date.now() - day * 86_400_000 });
    }
    assert.equal(lesson.signal.usefulness, isTest ? 0.4 : 0.7);
  });
}

scratchTest("a file that changes with everything is no lesson", async (s) => {
  const sessions = [...NAMES.map(TOGETHER), ...NAMES.map((n) => [edit("web/types.ts", "a", n)])];
  assert.deepEqual(await learnFrom(s, sessions), []);
});

const TAGS = () => [
  bash("go test ./it/...", "package app/it: build constraints exclude all Go files", 1),
  bash("go test -tags=it ./it/...", "ok  \tapp/it\t0.1s"),
];
const RTK = () => [bash("rtk bun x", "error: unrecognized subcommand 'bun'", 2), bash("bun x")];
const SAID = [
  [TOGETHER, "- After editing schema.graphql, regenerate web/types.ts.", 0],
  [TOGETHER, "- schema.graphql is the API.\n- types.ts is generated.", 1],
  [TAGS, "Integration tests: `go test -tags it ./it/...`", 0],
  [RTK, "Never put `rtk` before `bun`.", 0],
  [RTK, "Put `rtk` before every command, `bun` too.", 1],
];

for (const [session, text, count] of SAID) {
  scratchTest(`${count} lessons where CLAUDE.md says ${JSON.stringify(text)}`, async (s) => {
    s.write("CLAUDE.md", text);
    assert.equal((await shown(s, session)).length, count);
  });
}

import assert from "node:assert/strict";
import { findWeakness } from "../../../src/learn/candidates/waiting.ts";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, learnFrom, recorded } from "../../support/sessions.js";

const ruleOf = (lesson) => lesson.signal.pattern?.rule;
const lintLessons = async (s, sessions) => (await learnFrom(s, sessions)).filter(ruleOf);

/** The call, after an edit of each file that its output names. */
function afterEdits(call) {
  const files = new Set(call.output.match(/[\w/.-]*\w\.(?:js|ts|py|rs|rb|sh|go|java|md|cs)\b|Dockerfile/g));
  return [...[...files].map((file) => edit(file, "a", "b")), call];
}

const ACTIONS = {
  eslint: { "no-var": "Use let or const instead of var.", eqeqeq: "Use '===' instead of '=='." },
  biome: {
    "lint/style/noNonNullAssertion":
      'Check for null instead of asserting with `!` (biome: "Forbidden non-null assertion").',
  },
  tsc: { TS18048: `Check that a value is present before using it (tsc: "'m' is possibly 'undefined'").` },
  ruff: {
    E722: "Do not use bare `except`.",
    F541: 'Remove extraneous `f` prefix (ruff: "f-string without any placeholders").',
  },
  mypy: {
    "no-untyped-def":
      'Annotate the types of parameters and return values (mypy: "Function is missing a type annotation").',
  },
  clippy: {
    "clippy::ptr_arg": "Use `&[_]` instead of `&Vec`.",
    "clippy::len_zero": 'Use `is_empty` (clippy: "length comparison to zero").',
  },
  rubocop: { "Naming/MethodName": "Use snake_case for method names." },
  shellcheck: { SC2086: "Double quote to prevent globbing and word splitting." },
};

for (const [tool, actions] of Object.entries(ACTIONS)) {
  scratchTest(`${tool}: a rule in three sessions becomes advice in the rule's own terms`, async (s) => {
    const call = recorded(tool);
    assert.deepEqual(await lintLessons(s, [[...afterEdits(call), call, call], afterEdits(call)]), []);
    const lessons = await lintLessons(s, [afterEdits(call)]);
    for (const [rule, action] of Object.entries(actions)) {
      assert.equal(lessons.find((lesson) => ruleOf(lesson) === rule)?.action, action);
    }
  });
}

const lint = (...messages) =>
  messages.map((message) => afterEdits(bash("make lint", `src/a.go:1:1: ${message}`, 2)));

scratchTest("names that differ between findings are left out of the lesson", async (s) => {
  const [lesson] = await lintLessons(
    s,
    lint(...["load", "save", "drop"].map((name) => `func ${name} is unused (unused)`)),
  );
  assert.equal(lesson.trigger, "When writing Go code (rule `unused`)");
  assert.match(lesson.action, /^Delete .* \(golangci-lint: "func … is unused"\)\.$/);
});

scratchTest("a linter that bundles checks gets a point for each that recurs", async (s) => {
  const [a, b] = ["aa: use a map here (bundle)", "bb: remove the empty else (bundle)"];
  const [lesson] = await lintLessons(s, lint(a, a, a, b, b, "cc: avoid goto (bundle)"));
  assert.equal(lesson.action, "Use a map here (aa); remove the empty else (bb).");
});

scratchTest("a message in another language is quoted readably", async (s) => {
  const [lesson] = await lintLessons(s, lint(...Array(3).fill("エラーを確認してください (kakunin)")));
  assert.match(lesson.action, /^エラーを確認してください/);
});

const WORDINGS = [
  [
    (n) => `a.js:1:1: Field '${n}' holds money and must be a Decimal (money)`,
    "Field … holds money and must be a Decimal.",
  ],
  [() => "Dockerfile:3 DL3008 warning: Pin versions in apt get install", "Pin versions in apt get install."],
  [
    () => "a.py:1:1: Freeze the clock in tests (clock)",
    'The linter reports "Freeze the clock in tests", and does not say what to do.',
  ],
  [
    (n) => `A.java:1: warning: [rawtypes] found raw type: ${n}`,
    'Avoid raw type (javac: "found raw type: …").',
  ],
  [
    () => "a.md:3 MD040/fenced-code-language Fenced code blocks should have a language",
    "Fenced code blocks should have a language.",
  ],
  [(n) => `a.ts:3: // TODO handle ${n} (mika)`, undefined],
];

for (const [line, action] of WORDINGS) {
  scratchTest(`the advice for ${line("x")}`, async (s) => {
    const sessions = ["List", "Map", "Set"].map((name) => afterEdits(bash("make lint", line(name), 2)));
    assert.equal((await lintLessons(s, sessions))[0]?.action, action);
  });
}

scratchTest("a session that silences the rule counts against the lesson", async (s) => {
  await lintLessons(s, lint(...Array(3).fill("Error return value is not checked (errcheck)")));
  const [lesson] = await lintLessons(s, [[edit("a.go", "f()", "f() //nolint:errcheck")]]);
  assert.equal(lesson.confidence, 0.2);
});

const WARNING = bash(
  "dotnet build",
  "src/Old.cs(3,9): warning CS0067: Remove the event, it is never used (x)\n",
);
const UNCHECKED = bash("make lint", "pkg/a.go:1:1: Error return value is not checked (errcheck)", 2);
const NOT_CAUSED = {
  "another file was edited": [edit("pkg/b.go", "a", "b"), UNCHECKED],
  "nothing was edited": [WARNING, UNCHECKED],
  "it was reported before the file was edited": [UNCHECKED, edit("pkg/a.go", "a", "b"), UNCHECKED],
};

for (const [name, session] of Object.entries(NOT_CAUSED)) {
  scratchTest(`a rule is no lesson where ${name}`, async (s) => {
    assert.deepEqual(await lintLessons(s, Array(4).fill(session)), []);
  });
}

scratchTest("a finding counts where the linter ran in a folder below the top", async (s) => {
  const [lesson] = await lintLessons(s, Array(3).fill([edit("api/pkg/a.go", "a", "b"), UNCHECKED]));
  assert.equal(findWeakness(lesson), undefined);
});

scratchTest("a compile error, and a message with no action, are weak", async (s) => {
  const calls = [
    bash("tsc", "a.ts(1,1): error TS2322: Type 'a' is not assignable to type 'b'.", 2),
    bash("make lint", "a.py:1:1: Wobbly thing here (wobble)", 2),
  ];
  const lessons = await lintLessons(s, Array(3).fill(calls.flatMap(afterEdits)));
  assert.deepEqual(lessons.map(findWeakness), ["no-concrete-action", "no-concrete-action"]);
});

scratchTest("a finding counts where the linter names the edited file with backslashes", async (s) => {
  const lint = bash("flake8", ".\\shop\\cart.py:3:1: E722 do not use bare 'except'", 1);
  const session = [edit("shop/cart.py", "a", "b"), lint];
  assert.deepEqual((await lintLessons(s, [session, session, session])).map(ruleOf), ["E722"]);
});

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { textDigest } from "../../../src/knowledge/lesson_text.ts";
import { loadCallParser, toCall } from "../../../src/learn/guard/call.ts";
import { correctLine } from "../../../src/learn/guard/correct.ts";
import { matchCondition } from "../../../src/learn/guard/match.ts";
import { sha256 } from "../../../src/store/digest.ts";
import { matchPattern, mayMatchPattern } from "../../../src/text/shell/command_pattern.ts";

const parseCall = await loadCallParser();
const places = { projects: ["/p"], home: "/h" };

function match(condition, input, { advice = "", ...activity } = {}) {
  const call = toCall({ event: "tool-start", sessionId: "s", cwd: "/p", input, ...activity }, places);
  return matchCondition(condition, parseCall(call), advice);
}

const COMMANDS = [
  ["npm", [
    "npm i",
    "cd x && CI=1 npm i",
    "sudo -u ci /usr/bin/npm ci | tail",
    "timeout 60 npm test",
    'bash -lc "cd x; npm i"',
    'echo "$(npm root)"',
    "for d in a b; do (cd $d && npm i); done",
    "ls\nnpm.cmd i",
  ], [
    "echo npm",
    "pnpm i",
    "npm-check",
    "which npm",
    "command -v npm",
    'git commit -m "npm i"',
    "cat <<EOF\nnpm i\nEOF",
    "ls # npm i",
    "grep -r npm docs",
  ]],
  ["gh pr diff --stat", ["gh pr diff 12 --stat", "gh -R a/b pr diff --stat | head"], [
    "git diff --stat",
    "gh pr diff 12 | git apply --stat",
    "gh pr diff --name-only",
    "gh pr view --stat",
  ]],
  ["git push --force", ["git -C x push origin main --force"], [
    "git push --force-with-lease",
    "git --no-pager stash push --force",
    "git commit -m push --force",
  ]],
  ["rm -rf", ["rm -fr x", "rm -r -f x", "find . | xargs rm -rfv"], ["rm -r x", "rm -f x"]],
  ["find -a", ["find . -a"], ["find . -name x"]],
  ["gh pr view --json merged", ["gh pr view 1 --json=state,merged"], ["gh pr view 1 --json mergedAt"]],
  ["gh api */pulls/*/comments", ["gh api repos/a/b/pulls/1/comments?x=1"], ["gh api repos/a/b/pulls/1"]],
  ["gh api */comments/<id>", ["gh api a/b/comments/1"], ["gh api a/comments/1/replies", "gh api a/comments"]],
  ["./scripts/deploy.sh", ["scripts/deploy.sh", "/p/scripts/deploy.sh x"], ["other/deploy.sh"]],
  ["CI=1 make", ["CI=1 make all"], ["make all"]],
];

for (const [pattern, hits, misses] of COMMANDS) {
  Deno.test(`the command \`${pattern}\` is told from its look-alikes`, () => {
    const matching = [...hits, ...misses].filter((command) => match({ commands: [pattern] }, { command }));
    assert.deepEqual(matching, hits);
  });
}

Deno.test("a command that has the fix, or the launcher that the lesson advises, does not match", () => {
  const tags = { commands: ["go test"], unless: ["-tags integration"], paths: ["it"] };
  assert.ok(match(tags, { command: "go test ./it/..." }));
  assert.ok(!match(tags, { command: "go test -tags=integration ./it/..." }));
  assert.ok(!match(tags, { command: "go test ./unit/..." }));
  const [pytest, advice] = [{ commands: ["pytest"] }, "Use uv run pytest."];
  assert.ok(!match(pytest, { command: "uv run pytest -q" }, { advice }));
  assert.ok(match(pytest, { command: "python -m pytest" }, { advice }));
});

Deno.test("a glob reads as in .gitignore", () => {
  const rows = [
    ["*.lock", "/p/a/b.lock", "/p/a/b.locks"],
    ["gen/", "/p/gen/a/.b", "/p/general/a"],
    ["src/gen/**", "src/gen/a.ts", "/p/lib/src/gen/a.ts"],
    ["/dist", "/p/dist/a", "/p/a/dist/a"],
    ["./db/*.{sql,rb}", "/p/db/a.rb", "/q/db/a.rb"],
  ];
  for (const [glob, ...files] of rows) {
    const found = files.map((file_path) => !!match({ paths: [glob] }, { file_path, content: "" }));
    assert.deepEqual(found, [true, false], glob);
  }
});

Deno.test("an error matches a failure, and a passing call only by its command or behind a pipe", () => {
  const [input, output] = [{ command: "make" }, "a\n\x1b[31mNo rule\x1b[0m to make target 'x'. Stop."];
  const errors = ["no rule to make target … Stop"];
  assert.ok(!match({ errors }, input));
  assert.ok(match({ errors }, input, { event: "tool-failed", output }));
  assert.ok(!match({ errors }, input, { event: "tool-complete", exitCode: 0, output }));
  assert.ok(match({ errors }, { command: "make | tail" }, { event: "tool-complete", exitCode: 0, output }));
  assert.ok(match({ errors: ["no './a/…"] }, input, { event: "tool-failed", output: "no '/p/a/b'" }));
  assert.ok(match({ errors, commands: ["make"] }, input, { event: "tool-complete", exitCode: 0, output }));
});

Deno.test("a correction changes only the command that matched", () => {
  const rows = [
    ["gh pr diff --stat", { remove: "--stat", add: "--name-only" }, "cd x && gh pr diff 1 --stat | head"],
    ["grep -P", { remove: "-P" }, "grep -P 'a b' f"],
    ["python", { remove: "python", add: "python3" }, "echo python; A=1 python x.py"],
    ["timeout", { remove: "timeout 5" }, "timeout 5 make"],
    ["go test", { add: "-tags=it", prefix: "CGO=0" }, "nice go test ./it"],
    ["grep -P", { remove: "-P" }, "grep -oP a"],
  ];
  const corrected = rows.map(([pattern, correction, command]) =>
    correctLine(command, match({ commands: [pattern] }, { command }), correction)
  );
  assert.deepEqual(corrected, [
    "cd x && gh pr diff 1 --name-only | head",
    "grep 'a b' f",
    "echo python; A=1 python3 x.py",
    "make",
    "CGO=0 nice go test -tags=it ./it",
    undefined,
  ]);
});

Deno.test("the check that spares the parser never hides a match", () => {
  const word = fc.constantFrom(..."npm bin/npm sudo A=1 run -C x --f -f test uv * n*".split(" "));
  const words = fc.array(word, { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(
      words,
      words,
      (pattern, command) =>
        !matchPattern(pattern.join(" "), command) || mayMatchPattern(pattern.join(" "), command.join(" ")),
    ),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("the digest covers condition and mode, and is that of 1.0.0 without them", () => {
  const text = { trigger: "When a", action: "Do b" };
  assert.equal(textDigest(text), sha256('["When a","Do b"]'));
  const guarded = { ...text, condition: { commands: ["a"], unless: ["b"] }, mode: "stop" };
  const variants = [text, guarded, { ...guarded, mode: "block" }, {
    ...guarded,
    condition: { commands: ["a"] },
  }];
  assert.equal(new Set(variants.map(textDigest)).size, 4);
  assert.equal(
    textDigest({ ...guarded, condition: { unless: ["b"], commands: ["a"] } }),
    textDigest(guarded),
  );
});

import assert from "node:assert/strict";
import { bash, edit, recorded } from "../../support/sessions.js";
import { observed } from "./observed.js";

const RUNS = [
  ["node", "node", "足し算ができる"],
  ["node_spec", "node", "足し算ができる"],
  ["deno", "deno", "adds"],
  ["bun", "bun", "adds"],
  ["jest", "jest", "adds"],
  ["vitest", "vitest", "adds"],
  ["mocha", "mocha", "adds"],
  ["pytest", "pytest", "test_adds"],
  ["pytest_quiet", "pytest", "test_adds"],
  ["unittest", "unittest", "test_adds"],
  ["rspec", "rspec", "sum adds"],
  ["go", "go", "TestAdd"],
  ["cargo", "cargo", "adds"],
];

for (const [name, runner, failing] of RUNS) {
  Deno.test(`${name}: the outcome is read from real output, bare, behind a pipe and behind make`, () => {
    for (const [ending, want] of [["fail", { passed: false, failing }], ["pass", { passed: true }]]) {
      const call = recorded(`${name}_${ending}`);
      for (
        const form of [
          call,
          bash(`${call.input.command} 2>&1 | tail -99`, call.output),
          bash("make test | cat", call.output),
        ]
      ) {
        const { test: { count, ...test }, error } = observed(form).facts;
        assert.deepEqual(test, { runner, ...want });
        assert.notEqual(count, 0);
        assert.deepEqual(
          error && [error.message, error.inSource],
          want.passed ? undefined : [`Failed test: ${failing}`, true],
        );
      }
    }
  });
}

// These runners' lines are written from their documented summaries, not recorded.
const SUMMARIES = [
  ["mvn -q test | tail", "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0", false],
  ["./mvnw verify | tail", "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0", true],
  ["./gradlew :app:test | tail", "3 tests completed, 1 failed\nBUILD FAILED in 2s", false],
  ["./gradlew test | tail", "BUILD SUCCESSFUL in 2s", true],
  ["dotnet test | tail", "Failed!  - Failed:     1, Passed:     2, Skipped:     0", false],
  ["dotnet test | tail", "Passed!  - Failed:     0, Passed:     3, Skipped:     0", true],
  ["dotnet test", "Correctas! - Con error:     0, Superado:     3, Omitido:     0", true],
  ["mix test | tail", "1 doctest, 2 tests, 1 failure", false],
  ["vendor/bin/phpunit | tail", "OK (3 tests, 5 assertions)", true],
  ["docker compose exec web pytest | tail", "1 failed, 2 passed in 0.12s", false],
  ["npm test", "3 pass, 0 fail", true],
  ["npm test", "error: expected 5", false],
  ["npm test | grep FAIL", "", undefined],
  ["cat test.log", "--- FAIL: TestAdd", undefined],
  ["npm install vitest", "added 3 packages", undefined],
];

for (const [command, output, passed] of SUMMARIES) {
  Deno.test(`\`${command}\` printing "${output}" has passed: ${passed}`, () => {
    assert.equal(observed(bash(command, output)).facts.test?.passed, passed);
  });
}

Deno.test("a failure of the lint before the tests is not theirs", () => {
  assert.equal(observed(bash("make lint && make test", "make: *** [lint] Error 1", 2)).facts.test, undefined);
});

const FINDINGS = [
  ["eslint", "eslint", "no-var", "eqeqeq", "no-console"],
  ["biome", "biome", "lint/suspicious/noExplicitAny", "lint/style/useConst"],
  ["deno_lint", "deno lint", "no-explicit-any", "require-await"],
  ["deno_check", "tsc", "TS7006", "TS18048"],
  ["tsc", "tsc", "TS6133", "TS2322"],
  ["tsc_pretty", "tsc", "TS7006", "TS2322"],
  ["ruff", "ruff", "F401", "SIM115"],
  ["ruff_concise", "ruff", "F401", "SIM115"],
  ["flake8", "flake8", "E302", "E722"],
  ["pylint", "pylint", "unused-import", "consider-using-with"],
  ["mypy", "mypy", "no-untyped-def", "return-value"],
  ["clippy", "clippy", "clippy::needless_return", "clippy::ptr_arg"],
  ["clippy_deny", "rustc", "unused_variables"],
  ["rubocop", "rubocop", "Naming/MethodName", "Style/StringLiterals"],
  ["shellcheck", "shellcheck", "SC2164", "SC2086"],
  ["shellcheck_gcc", "shellcheck", "SC2164", "SC2086"],
  ["golangci", "golangci-lint", "errcheck", "unused"],
  ["gcc", "gcc", "sign-compare", "unused-variable"],
];

for (const [name, tool, ...rules] of FINDINGS) {
  Deno.test(`${name}: rules are read from real output, also with CRLF and a task runner's prefix`, () => {
    const call = recorded(name);
    for (
      const output of [
        call.output,
        call.output.replaceAll("\n", "\r\n"),
        call.output.replace(/^/gm, "web:lint: "),
      ]
    ) {
      const found = observed({ ...call, output }).facts.diagnostics.filter((it) => it.tool === tool);
      for (const rule of rules) {
        assert.ok(found.some((it) => it.rule === rule), `${rule} in ${JSON.stringify(found)}`);
      }
    }
  });
}

Deno.test("the general form names a rule; a test's log line and a clock time do not", () => {
  const rules = (output) =>
    observed(bash("make check", output, 1)).facts.diagnostics?.map(({ rule }) => rule);
  assert.deepEqual(rules("lib/a.swift:3: Force casts should be avoided (force_cast)"), ["force_cast"]);
  assert.equal(rules(recorded("go_fail").output), undefined);
  assert.equal(rules("12:30:05 server started (main)"), undefined);
});

Deno.test("an edit tells which rules it newly silences", () => {
  const silenced = (from, to) => observed(edit("a.py", from, to)).facts.silenced;
  assert.deepEqual(silenced("x", "x  # noqa: F401, E501"), ["F401", "E501"]);
  assert.deepEqual(silenced("f()", "#[allow(clippy::ptr_arg)]\nf()"), ["clippy::ptr_arg"]);
  assert.equal(silenced("f() //nolint:errcheck", "g() //nolint:errcheck"), undefined);
});

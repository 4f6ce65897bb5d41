import assert from "node:assert/strict";
import { readReport } from "../../src/learn/health/formats.ts";

const messages = (text) =>
  Object.values(readReport(text, "report", 80)).find(Array.isArray).map((it) => it.message);
const sarif = (run) => JSON.stringify({ runs: [{ tool: { driver: { name: "lint" } }, ...run }] });
const SUITE = 'The test suite "db" fails';

const suites = [
  ["an error", '<testsuite name="db"><error message="no server"/></testsuite>', [SUITE]],
  ["a failure", '<testsuites errors="1"><testsuite name="db"><failure/></testsuite></testsuites>', [SUITE]],
  ["only a count", '<testsuite name="db" tests="0" errors="1"><system-err>x</system-err></testsuite>', [
    SUITE,
  ]],
  [
    "an error beside a failing test",
    '<testsuite name="db"><error/><testcase name="a"><failure/></testcase></testsuite>',
    [SUITE, 'The test "a" fails'],
  ],
  [
    "a count of its failing test",
    '<testsuite name="db" failures="1"><testcase name="a"><failure/></testcase></testsuite>',
    ['The test "a" fails'],
  ],
  ["nothing wrong", '<testsuite name="db" errors="0"><testcase name="a"/></testsuite>', []],
];
for (const [name, xml, want] of suites) {
  Deno.test(`a JUnit suite with ${name}`, () => assert.deepEqual(messages(xml), want));
}

Deno.test("a SARIF run that failed is not a clean one", () => {
  const ran = (executionSuccessful) => ({ invocations: [{ executionSuccessful }] });
  for (
    const text of [
      sarif({ results: null }),
      sarif({}),
      sarif({ results: [], ...ran(false) }),
      '{"runs":null}',
    ]
  ) {
    assert.throws(() => messages(text), { reason: "health-run-failed" }, text);
  }
  assert.deepEqual(messages(sarif({ results: [] })), []);
  assert.deepEqual(messages(sarif(ran(true))), []);
  assert.deepEqual(messages(sarif({ results: [{ ruleId: "R1", message: {} }], ...ran(false) })), ["R1"]);
});

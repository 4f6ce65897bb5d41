// Reads whether tests passed from the runner's own words, since a pipe hides the exit code.
import type { TestRun } from "../event.ts";
import type { ShellRun } from "../shell/run.ts";
import { testProgram } from "../shell/programs.ts";

/** A runner's name, the line that says that it failed, and the line that says that it passed. */
const RUNNERS: readonly (readonly [string, RegExp, RegExp])[] = [
  ["go", /^(?:\s*--- FAIL: |FAIL\t|FAIL$)/, /^(?:ok {1,2}\t|ok {2,}\S+ +(?:[\d.]+s|\(cached\))|PASS$)/],
  ["node", /^(?:[#ℹ] (?:fail|cancelled) [1-9]|not ok \d+(?!.*# TODO))/, /^[#ℹ] fail 0$/],
  ["deno", /^FAILED \| \d+ passed/, /^ok \| \d+ passed/],
  ["cargo", /^test result: FAILED|^error: (?:test failed|could not compile)/, /^test result: ok/],
  ["jest", /^(?:Tests|Test Suites): +[1-9]\d* failed/, /^Tests: .*\d passed/],
  ["vitest", /^ *(?:(?:Tests|Test Files) +[1-9]\d* failed|Errors +[1-9]\d* error)/, /^ *Tests +\d+ passed/],
  ["bun", /^ *[1-9]\d* (?:fail|errors?)$/, /^ *0 fail$/],
  ["mocha", /^ *[1-9]\d* failing$/, /^ *\d+ passing \(/],
  [
    "pytest",
    /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)* in [\d.]+ ?s|^(?:FAILED|ERROR) \S+\.py/,
    /^(?:=+ )?\d+ passed(?:, \d+ \w+)* in [\d.]+ ?s/,
  ],
  ["unittest", /^FAILED \((?:failures|errors)=/, /^OK(?: \(skipped=\d+\))?$/],
  ["rspec", /^\d+ examples?, (?:[1-9]\d* failures?|.*errors? occurred)/, /^\d+ examples?, 0 failures/],
  [
    "maven",
    /^Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])/,
    /^Tests run: \d+, Failures: 0, Errors: 0/,
  ],
  ["gradle", /^\d+ tests? completed, [1-9]\d* failed|^> Task \S*test FAILED/i, /^> Task \S*test$/i],
  [
    "dotnet",
    /^(?:Failed! +- Failed:|Test summary: .*failed: [1-9])/,
    /^(?:Passed! +- Failed:|Test summary: .*failed: 0)/,
  ],
  ["xcodebuild", /^\*\* TEST FAILED \*\*/, /^\*\* TEST SUCCEEDED \*\*/],
  ["phpunit", /^(?:FAILURES|ERRORS)!$/, /^OK \(\d+ tests?/],
  ["mix", /^(?:\d+ \w+, )+[1-9]\d* failures?/, /^(?:\d+ \w+, )+0 failures/],
];

/** For a test command whose runner printed no summary that is known here. */
const FAILED =
  /\bFAIL(?:ED|URE)?\b|\b[1-9]\d* (?:tests? )?fail|(?<!\b0 (?:tests? )?)\bfailed\b(?![:=] *0)|\b[Ee]rror:(?! *0\b)/;
const PASSED = /\b0 fail|\b[1-9]\d* (?:tests? )?pass|^PASS(?:ED)?\b|BUILD SUCCESS|\b[Aa]ll tests passed/;

const FAILING_TEST = new RegExp(
  "^\\s*(?:--- FAIL: (\\S+)|not ok \\d+ - (.+)|(?:[✖✕×●]|\\(fail\\)|FAIL +\\S+ >) (?!failing tests|Console|Deprecation W|Validation [EW]|Unrecognized CLI|Test suite|\\d+ problem)(.+)|" +
    "FAILED \\S+::(\\S+)|(?:test )?(.+) \\.\\.\\. FAILED|rspec \\S+ # (.+)|(?:FAIL|ERROR): (\\w+) \\(|(\\S+ > .+) FAILED$|Failed (\\S+) \\[|\\d+\\) (.+))",
);

function firstFailing(lines: readonly string[]): string | undefined {
  for (const line of lines) {
    const name = FAILING_TEST.exec(line)?.slice(1).find(Boolean);
    if (name) return name.replace(/ [([]?[\d.]+ ?m?s[)\]]?$/, "");
  }
}

const NO_TESTS =
  /\b(?:(?:running|ran|executed|collected|found) 0 (?:tests|items)|no (?:tests?|test files|specs|examples)(?: were)? (?:found|ran|to run|match|executed|available)|no test (?:matches|is available)|matched no packages|0 (?:examples|passing)\b|Tests run: 0,|[#ℹ] tests 0$)|\[no test files\]$/i;
const COUNTED =
  /(?<![\w.])(\d+) (?:pass(?:ed|ing)?|fail(?:ed|ing)?|examples?)\b|^[#ℹ] (?:pass|fail) (\d+)|^Tests run: (\d+)|\b(?:Passed|Failed): +(\d+)|\bfailed out of (\d+)/g;
const SOME_RAN =
  /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|--- (?:PASS|FAIL)|(?:ran|executed|running) [1-9]\d* test/i;

export function noTestsLine(lines: readonly string[]): string | undefined {
  return lines.find((line) => NO_TESTS.test(line))?.trim();
}

/** The lines after the last count of tests, where a later step's output stands. */
export function afterLastSummary(lines: readonly string[]): readonly string[] {
  return lines.slice(lines.findLastIndex((line) => /pass|\bok\b|success|\btests?\b.*\d/i.test(line)) + 1);
}

/** How many tests ran, where the runner says so. Only comparable between runs of one runner. */
function countTests(summaries: readonly string[]): number | undefined {
  const counts = summaries.flatMap((line) =>
    [...line.matchAll(COUNTED)].map((match) => Number(match.slice(1).find(Boolean)))
  );
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total > 0) return total;
  return noTestsLine(summaries) && !summaries.some((line) => SOME_RAN.test(line)) ? 0 : undefined;
}

const STOPPED =
  /\b(?:cannot|can't|could ?n[o']t|unable|unknown|unrecognized|invalid|missing|denied|refused|exclude|requires?|not (?:found|set))\b/i;

/** Tests that ran report a result. A brief complaint alone means that they did not, whatever exit code reached us. */
export function stoppedBeforeTests({ commands, lines, isWhole, content }: ShellRun): boolean {
  if (!isWhole || content || lines.length > 4) return false;
  return lines.some((line) => STOPPED.test(line) && !/\bwarn/i.test(line)) &&
    commands.every((words) => words[0] === "cd" || testProgram(words));
}

/** The outcome of the tests that the command ran. Undefined if it ran none, or did not show how they ended. */
export function findTestRun(run: ShellRun): TestRun | undefined {
  const program = run.commands.map(testProgram).find(Boolean);
  const summaries = run.lines.filter((line) =>
    /fail|pass|error|ok|cancel|test|success|example|packages/i.test(line)
  );
  const outcome = testOutcome(run, program, summaries);
  const count = outcome || program ? countTests(summaries) : undefined;
  // A run that selects no test may exit 0, or print no summary at all.
  if (!outcome) return count === 0 ? { runner: program!, passed: false, count } : undefined;
  return { ...outcome, count };
}

function testOutcome(
  run: ShellRun,
  program: string | undefined,
  summaries: readonly string[],
): TestRun | undefined {
  const { commands, lines, failed } = run;
  const says = (pattern: RegExp) => summaries.some((line) => pattern.test(line));
  if (summaries.length > 0) {
    // A bare `OK` or a failed build means tests only under a command that runs some.
    const runners = program ? RUNNERS : RUNNERS.filter(([name]) => name !== "unittest" && name !== "cargo");
    // A count of errors is also a compiler's last word, so for bun it needs the count of tests beside it.
    const failing = runners.find(([name, fails]) =>
      says(fails) && (name !== "bun" || says(/^ *\d+ (?:pass|fail)$/))
    );
    if (failing) return { runner: failing[0], passed: false, failing: firstFailing(lines) };
    const passing = runners.find(([, , passes]) => says(passes));
    if (passing && !(failed && working(commands) === 1)) return { runner: passing[0], passed: true };
  }
  if (!program || (!failed && stoppedBeforeTests(run))) return undefined;
  // In `lint && test`, the failure may be the other step's.
  if (
    working(commands) === 1 &&
    (failed || (!says(PASSED) && says(FAILED)) || says(/\b[1-9]\d* (?:tests? )?fail/))
  ) {
    return { runner: program, passed: false, failing: firstFailing(lines) };
  }
  return failed === false || (!failed && says(PASSED)) ? { runner: program, passed: true } : undefined;
}

function working(commands: ShellRun["commands"]): number {
  return commands.filter(([program]) => !/^(?:cd|export|source|\.)$/.test(program!)).length;
}
